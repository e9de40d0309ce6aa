import { SetupError } from '../protocol/setup-error.ts';

/** The number in an environment variable, or `usual` if it is not set. */
export function wholeNumber(
  env: NodeJS.ProcessEnv,
  name: string,
  usual: number,
  [least, most]: [number, number],
): number {
  const text = env[name]?.trim();
  if (!text) return usual;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new SetupError(`${name} must be a number from ${least} to ${most}.`);
}
