import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_TOKEN_MS = 200;
const TOKEN_MS = 10;
/** About 1.3 tokens a word, as in real models: long words are split, and punctuation stands alone. */
const TOKEN = / ?\w{1,7}|\W/g;

/** A trigger with this task is answered at once. */
export const SIGNAL_TASK = 'Note the event.';

interface Request {
  stream?: boolean;
  messages: { role: string; content: string }[];
}

/** The tests' stand-in has no type annotations, so it is imported by address, out of the compiler's sight. */
const STAND_IN = new URL('../../test/support/scripted-model.ts', import.meta.url).href;
interface StandIn {
  startScriptedModel(
    script: (request: Request) => (string | Promise<void>)[],
  ): Promise<{ url: string; requests: Request[]; close(): void }>;
}

export interface Call {
  requestAt: number;
  firstTokenAt?: number;
  /** All that the history holds from the user. */
  heard: string;
}

export interface PacedModel {
  url: string;
  /** The conversation's calls since the reply was last set. Summaries, fact-finding and runs are left out. */
  calls: Call[];
  /** Sets the answer to every call from now on, speculative ones included. */
  script(reply: string): void;
  /** Puts a word in front of the answer, so that a second try cannot reuse the sound of the first. */
  vary(): void;
  close(): void;
}

/** A Chat Completions server with the pace of a fast hosted model: 200 ms to the first token, then 100 a second. */
export async function startPacedModel(): Promise<PacedModel> {
  const { startScriptedModel }: StandIn = await import(STAND_IN);
  const calls: Call[] = [];
  let tokens: string[] = [];
  const { url, requests, close } = await startScriptedModel(({ stream, messages }) => {
    requests.length = 0;
    // The stand-in answers Beckon's background calls itself, and Yumii's do not stream.
    if (!stream || messages.some(({ content }) => content?.includes(SIGNAL_TASK))) return ['Done.'];
    const heard = messages.flatMap(({ role, content }) => (role === 'user' ? content.trim() : [])).join(' ');
    const call: Call = { requestAt: performance.now(), heard };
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
  function vary(): void {
    tokens = ['So', ` ${tokens[0]}`, ...tokens.slice(1)];
  }
  return { url, calls, script, vary, close };
}
