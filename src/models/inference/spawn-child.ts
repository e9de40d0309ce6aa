import { fork } from 'node:child_process';
import { EventEmitter, on } from 'node:events';
import type { Logger } from 'pino';
import type { ToChild, ToParent } from './messages.ts';

export class InferenceDied extends Error {}

export interface Child {
  loaded: Promise<void>;
  exited: Promise<void>;
  request(method: string, input: unknown, signal?: AbortSignal): AsyncIterable<unknown>;
  kill(): void;
}

/** One life of an inference process. */
export function spawnChild(name: string, entry: URL, options: unknown, log: Logger): Child {
  const child = fork(entry, [name], {
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    execArgv: ['--disable-warning=ExperimentalWarning'],
    env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
  });
  const loaded = Promise.withResolvers<void>();
  const exited = Promise.withResolvers<void>();
  const replies = new EventEmitter().setMaxListeners(0);
  const send = (message: ToChild): void => void child.send(message, () => {});
  let death: InferenceDied | undefined;
  let lastId = 0;

  function onDeath(cause: unknown): void {
    death ??= new InferenceDied(`The ${name} process stopped (${cause}).`);
    loaded.reject(death);
    if (replies.listenerCount('error')) replies.emit('error', death);
    exited.resolve();
  }

  child.stderr?.setEncoding('utf8').on('data', (text: string) => log.debug({ process: name }, text.trimEnd()));
  child.once('error', (error) => onDeath(error.message));
  child.once('exit', (code, signal) => onDeath(signal ?? `exit code ${code}`));
  child.on('message', (message: ToParent) => {
    if (message.type === 'loaded') loaded.resolve();
    else if (message.type === 'load_failed') {
      loaded.reject(new Error(`The ${name} model could not be loaded: ${message.message}`));
      child.kill('SIGKILL');
    } else replies.emit(String(message.id), message);
  });
  send({ type: 'load', options });

  async function* request(method: string, input: unknown, signal?: AbortSignal): AsyncIterable<unknown> {
    if (death) throw death;
    const id = ++lastId;
    const messages = on(replies, String(id), { signal }) as AsyncIterable<[ToParent]>;
    // Sent from the signal, not from `finally`, which runs only when the caller next pulls.
    const cancel = (): void => send({ type: 'cancel', id });
    signal?.addEventListener('abort', cancel);
    let finished = false;
    send({ type: 'call', id, method, input });
    try {
      for await (const [message] of messages) {
        signal?.throwIfAborted();
        finished = message.type !== 'value' || message.last;
        if (message.type === 'failed') throw new Error(message.message);
        if (message.type === 'value') yield message.value;
        if (finished) return;
      }
    } finally {
      signal?.removeEventListener('abort', cancel);
      if (!finished) cancel();
    }
  }

  return { loaded: loaded.promise, exited: exited.promise, request, kill: () => void child.kill('SIGKILL') };
}
