import { isTooDeep, MAX_JSON_DEPTH } from '../../protocol/is-too-deep.ts';

/** What a service sent, as JSON. `what` names it in the error for one that is nested past the limit. */
export function jsonOf(value: unknown, what: string): string {
  try {
    const json = JSON.stringify(value) ?? '';
    if (!isTooDeep(json)) return json;
  } catch {
    // It is so deep that the stack ran out.
  }
  throw new Error(`${what} is nested over the limit of ${MAX_JSON_DEPTH} levels.`);
}
