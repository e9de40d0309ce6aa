import { createInterface } from 'node:readline';

export interface Keyboard {
  /** The next message, which may have been typed ahead. Nothing once the input has ended. */
  message(): Promise<string | undefined>;
  /** Only a line that is entered after the question counts. Empty if the signal aborts or the input ends first. */
  answer(question: string, signal: AbortSignal): Promise<string>;
}

export function openKeyboard(onInterrupt: () => void): Keyboard {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt: '> ' });
  const lines = terminal[Symbol.asyncIterator]();
  const closed = new AbortController();
  terminal.on('SIGINT', onInterrupt).once('close', () => closed.abort());
  return {
    async message() {
      if (process.stdin.isTTY && !closed.signal.aborted) terminal.prompt();
      return (await lines.next()).value;
    },
    answer: (question, withdrawn) =>
      new Promise((resolve) => {
        const signal = AbortSignal.any([withdrawn, closed.signal]);
        if (signal.aborted) return resolve('');
        signal.addEventListener('abort', () => resolve(''));
        terminal.question(question, { signal }, resolve);
      }),
  };
}
