import { z } from 'zod';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
const SET_BY_BECKON = /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect)$/i;

const secretHeaders = z
  .record(
    z.string(),
    z
      .string()
      .trim()
      .max(8000)
      .regex(/^[ -~]*$/, 'must be one line of ASCII text'),
  )
  .refine((headers) => Object.keys(headers).length <= 20, 'must be at most 20')
  .refine(
    (headers) => Object.keys(headers).every((name) => HEADER_NAME.test(name) && !SET_BY_BECKON.test(name)),
    'must be named like X-Api-Key, and cannot set Host or how the request is framed',
  );

const shown = {
  name: z.string().regex(/^[a-z][\w-]{0,63}$/i, 'must be like update_order: up to 64 letters, digits, _ and -'),
  description: z.string().trim().min(1, 'must say what the action does').max(1000),
  method: z
    .string()
    .toUpperCase()
    .regex(/^(GET|POST|PUT|PATCH|DELETE)$/, 'must be GET, POST, PUT, PATCH or DELETE'),
  /** May hold `{name}` placeholders in its path and query. */
  url: z.string().trim().max(2000),
  /** The JSON Schema of an object. */
  parameters: z.record(z.string(), z.unknown()),
  /** Parameters that are filled from the verified visitor, and hidden from the model. */
  visitor_parameters: z.record(z.string(), z.enum(['id', 'name', 'email'])),
};

/** `secret_headers` replaces the stored ones, except that an empty value keeps the stored one of that name. */
export const actionFields = z.strictObject({ ...shown, secret_headers: secretHeaders });
export type ActionFields = z.infer<typeof actionFields>;

export const actionChange = actionFields.partial();
export const newAction = actionChange.required({ name: true, description: true, url: true });

export const action = z.object({
  ...shown,
  id: z.string(),
  bot_id: z.string(),
  secret_header_names: z.array(z.string()),
  created_at: z.string(),
});
export type Action = z.infer<typeof action>;

export const actionParams = z.object({ id: z.string(), aid: z.string() });
