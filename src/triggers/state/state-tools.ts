import { z } from 'zod';
import type { Scope } from '../../agent/audiences.ts';
import { defineTool } from '../../agent/tool.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import { concerns } from '../concerns.ts';
import type { BotState, Snapshot } from './bot-state.ts';

const PUBLIC = 'public.';
const TOPIC = /\bstate\b|marker/i;

const key = z
  .string()
  .min(1)
  .max(500)
  .refine((name) => name !== '__proto__', 'is reserved');

/** Whatever a caller names, it reaches only the public keys. */
const reachable = (name: string, { audience }: Scope): string =>
  audience === 'caller' && !name.startsWith(PUBLIC) ? PUBLIC + name : name;

export function stateTools(state: BotState): Toolbox {
  const get = defineTool({
    name: 'get_state',
    description: 'Reads a value that was saved between runs.',
    access: 'business',
    untrusted: true,
    input: z.object({ key }),
    intent: (args) => `read ${args.key} from the state`,
    async run(args, { scope }) {
      const values = JSON.parse((await state.read(scope.bot.id)).json);
      const name = reachable(args.key, scope);
      return Object.hasOwn(values, name) ? JSON.stringify(values[name]) : 'Nothing is saved under this key.';
    },
  });
  const set = defineTool({
    name: 'set_state',
    description: 'Saves a value for later runs, such as a mark that an event was handled. Null removes it.',
    access: 'business',
    input: z.object({ key, value: z.unknown().refine((value) => value !== undefined, 'is required') }),
    intent: (args) => `save ${args.key} in the state`,
    async run(args, { scope }) {
      const name = reachable(args.key, scope);
      const next = ({ json }: Snapshot): object => ({ ...JSON.parse(json), [name]: args.value ?? undefined });
      await state.change(scope.bot.id, next, scope.commit);
      return `Saved as ${name}.`;
    },
  });
  return {
    tools(occasion) {
      const unlisted = occasion.scope.audience === 'owner' && !concerns(occasion, TOPIC);
      return [get, set].map((tool) => ({ ...tool, unlisted }));
    },
  };
}
