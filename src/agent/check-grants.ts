import { HttpError } from '../server/http-error.ts';
import { ACCESS } from './audiences.ts';
import type { Tool } from './tool.ts';

/** Fails with a 400 unless every one of these tools can be granted to an audience outside the owner's trust. */
export function checkGrants(catalogue: Tool[], audience: 'caller' | 'visitor', names: readonly string[]): void {
  const grantable = catalogue.filter(({ access }) => ACCESS[access][audience] === 'granted').map(({ name }) => name);
  const refused = names.filter((name) => !grantable.includes(name));
  if (!refused.length) return;
  const who = audience === 'caller' ? 'A trigger that answers its caller' : 'Visitors';
  throw new HttpError(400, `${who} cannot be granted ${refused.join(', ')}. These can be: ${grantable.join(', ')}.`);
}
