import { clipToTokens, estimateTokens } from '../../agent/fit-context.ts';
import type { Tool } from '../../agent/tool.ts';
import type { Connection } from './keep-connected.ts';
import { offeredSchema } from './offered-schema.ts';
import { type Privacy, privacyOf } from './privacy-of.ts';
import { CALL_TIMEOUT_MS, type RemoteTool } from './source.ts';
import { spaced } from './spaced.ts';
import { toolName } from './tool-name.ts';

type Args = Record<string, unknown>;

/** A connected tool, with what is worked out once about it. */
export interface Entry {
  /** With the access that it has unless it is marked public. */
  tool: Tool;
  privacy: Privacy;
  app: string;
  /** What it is found by. */
  text: string;
  /** What listing it costs. */
  tokens(): number;
}

const MAX_DESCRIPTION_TOKENS = 300;
const MAX_ERROR_TOKENS = 300;

export function toEntry({ source, call }: Connection, remote: RemoteTool): Entry {
  const privacy = privacyOf(source, remote);
  const app = spaced(source.name);
  const action = spaced(remote.name).replace(`${app} `, '');
  const description = clipToTokens(remote.description || action, MAX_DESCRIPTION_TOKENS);
  const tool: Tool<Args> = {
    name: toolName(source, remote.name),
    description,
    parameters: offeredSchema(remote.parameters),
    access: privacy === 'read' ? 'private' : 'outward_private',
    untrusted: true,
    timeoutMs: CALL_TIMEOUT_MS,
    parse(given) {
      const args = given ?? {};
      if (typeof args !== 'object' || Array.isArray(args)) throw new Error('They must be a JSON object.');
      const faults = remote.faultsIn(args);
      if (faults) throw new Error(clipToTokens(faults, MAX_ERROR_TOKENS));
      return args as Args;
    },
    intent: () => `use ${app} to ${action}`,
    run: (args, { signal }) => call(remote.name, args, signal),
  };
  let tokens: number | undefined;
  return {
    tool,
    privacy,
    app,
    text: `${app} ${action}. ${description.slice(0, 300)}`,
    tokens: () => (tokens ??= estimateTokens(JSON.stringify([tool.name, description, tool.parameters]))),
  };
}
