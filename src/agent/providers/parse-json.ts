import { isTooDeep } from '../../protocol/is-too-deep.ts';

/** The value that `text` holds, or `text` itself when it is not JSON or is nested too deeply. */
export function parseJson(text: string): unknown {
  if (isTooDeep(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
