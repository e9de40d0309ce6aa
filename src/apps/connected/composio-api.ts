import { z } from 'zod';
import { type Account, createCloudService } from '../../models/cloud/cloud-service.ts';
import { toolkitConnected } from '../../protocol/connected.ts';
import { hideSecrets } from '../actions/hide-secrets.ts';
import { argumentFaults } from './argument-faults.ts';
import { jsonOf } from './json-of.ts';
import { CALL_TIMEOUT_MS, type RemoteTool } from './source.ts';

export interface ComposioApi {
  tools(toolkit: string, signal: AbortSignal): Promise<RemoteTool[]>;
  /** The address at which the owner signs in, or `null` when the toolkit needs no account. */
  signInUrl(toolkit: string, signal: AbortSignal): Promise<string | null>;
  close(): Promise<void>;
}

/** Yumii's, so that the accounts that were connected there work here. */
const USER_ID = 'default';
/** A page is parsed in one go, on the thread that the voice runs on. */
const PAGE_SIZE = 50;
const MAX_PAGES = 60;

const toolPage = z.object({
  items: z.array(
    z.object({
      slug: z.string(),
      description: z.string(),
      version: z.string(),
      no_auth: z.boolean().optional(),
      input_parameters: z.record(z.string(), z.unknown()),
    }),
  ),
  next_cursor: z.string().nullish(),
});
const identified = z.object({ id: z.string() });
const authConfigs = z.object({ items: z.array(identified) });
const newAuthConfig = z.object({ auth_config: identified });
const signInLink = z.object({ redirect_url: toolkitConnected.shape.redirect_url.unwrap() });
const outcome = z.object({ successful: z.boolean(), data: z.unknown().optional(), error: z.string().nullish() });

/** The five calls that Beckon needs of Composio's REST API. */
export function createComposioApi({ apiKey, baseUrl }: Account): ComposioApi {
  const service = createCloudService({
    apiKey,
    label: 'Composio',
    baseUrl: `${baseUrl || 'https://backend.composio.dev'}/api/v3.1`,
    headers: { 'x-api-key': apiKey },
    silenceMs: 2 * CALL_TIMEOUT_MS,
  });

  const hide = (text: string): string => hideSecrets(text, [apiKey], false);

  function pageOf(toolkit: string, cursor: string, signal: AbortSignal): Promise<z.output<typeof toolPage>> {
    const query = new URLSearchParams({
      toolkit_slug: toolkit.toLowerCase(),
      toolkit_versions: 'latest',
      include_deprecated: 'false',
      limit: String(PAGE_SIZE),
      ...(cursor && { cursor }),
    });
    return service.json(`/tools?${query}`, toolPage, signal);
  }

  const toRemoteTool = (tool: z.output<typeof toolPage>['items'][number]): RemoteTool => ({
    name: tool.slug,
    description: tool.description,
    parameters: JSON.parse(jsonOf(tool.input_parameters, 'The schema of one of its tools')),
    faultsIn: (args) => argumentFaults(args, tool.input_parameters),
    async call(args, signal) {
      // Composio finds the user's account at each call, so a tool works from the moment that the sign-in ends.
      const body = { user_id: USER_ID, version: tool.version, arguments: args };
      const result = await service.json(`/tools/execute/${encodeURIComponent(tool.slug)}`, outcome, signal, body);
      if (!result.successful) throw new Error(hide(result.error || 'It gave no reason.'));
      return hide(jsonOf(result.data, 'Its result'));
    },
  });

  async function authConfigOf(slug: string, signal: AbortSignal): Promise<string> {
    const [existing] = (await service.json(`/auth_configs?toolkit_slug=${slug}`, authConfigs, signal)).items;
    const body = { toolkit: { slug }, auth_config: { type: 'use_composio_managed_auth' } };
    return (existing ?? (await service.json('/auth_configs', newAuthConfig, signal, body)).auth_config).id;
  }

  return {
    async tools(toolkit, signal) {
      const tools: RemoteTool[] = [];
      let cursor = '';
      for (let pages = 0; pages < MAX_PAGES; pages++) {
        const { items, next_cursor } = await pageOf(toolkit, cursor, signal);
        tools.push(...items.map(toRemoteTool));
        if (!next_cursor) return tools;
        cursor = next_cursor;
      }
      throw new Error(`Composio lists more than ${MAX_PAGES * PAGE_SIZE} tools for ${toolkit}.`);
    },
    async signInUrl(toolkit, signal) {
      const { items } = await pageOf(toolkit, '', signal);
      if (items.length && items.every(({ no_auth }) => no_auth)) return null;
      const body = { auth_config_id: await authConfigOf(toolkit.toLowerCase(), signal), user_id: USER_ID };
      return (await service.json('/connected_accounts/link', signInLink, signal, body)).redirect_url;
    },
    close: service.close,
  };
}
