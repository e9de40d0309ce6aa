import type { Run } from '../../../../src/protocol/runs.ts';

const SEPARATOR = '\n\nПодія (тіло вебхука):\n';

/** A run's input is its trigger's task and, if a signal began it, that signal's body. */
export function splitInput({ input }: Run): { task: string; body?: string } {
  const at = input.indexOf(SEPARATOR);
  return at < 0 ? { task: input } : { task: input.slice(0, at), body: input.slice(at + SEPARATOR.length) };
}
