import type { Logger } from 'pino';

/** Runs a stream's tasks one after another. If one fails the stream ends, and its reader catches up on the next. */
export function inTurn(stream: { end(): void }, log: Logger): (task: () => unknown) => void {
  let tail: Promise<unknown> = Promise.resolve();
  return (task) => {
    tail = tail.then(task).catch((error: Error) => {
      log.debug({ err: error }, 'An event stream was ended.');
      stream.end();
    });
  };
}
