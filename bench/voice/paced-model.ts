import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_TOKEN_MS = 200;
const TOKEN_MS = 10;
/** About 1.3 tokens a word, as in real models: long words are split, and punctuation stands alone. */
const TOKEN = / ?\w{1,7}|\W/g;

/** The tests' stand-in has no type annotations, so it is imported by address, out of the compiler's sight. */
const STAND_IN = new URL('../../test/support/scripted-model.ts', import.meta.url).href;
interface StandIn {
  startScriptedModel(script: () => (string | Promise<void>)[]): Promise<{ url: string; close(): void }>;
}

export interface PacedModel {
  url: string;
  /** The calls since the reply was last set. */
  calls: { requestAt: number; firstTokenAt?: number }[];
  /** Sets the answer to every call from now on, speculative ones included. */
  script(reply: string): void;
  close(): void;
}

/** A Chat Completions server with the pace of a fast hosted model: 200 ms to the first token, then 100 a second. */
export async function startPacedModel(): Promise<PacedModel> {
  const { startScriptedModel }: StandIn = await import(STAND_IN);
  const calls: PacedModel['calls'] = [];
  let tokens: string[] = [];
  const { url, close } = await startScriptedModel(() => {
    const call: PacedModel['calls'][number] = { requestAt: performance.now() };
    calls.push(call);
    // All the timers start now, so that lateness does not add up.
    return tokens.flatMap((token, index) => [
      sleep(FIRST_TOKEN_MS + index * TOKEN_MS).then(() => {
        call.firstTokenAt ??= performance.now();
      }),
      token,
    ]);
  });
  function script(reply: string): void {
    tokens = reply.match(TOKEN) ?? [];
    calls.length = 0;
  }
  return { url, calls, script, close };
}
