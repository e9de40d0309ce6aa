import { fork } from 'node:child_process';
import { EventEmitter, on } from 'node:events';
import type { Logger } from 'pino';
import type { ToChild, ToParent } from './messages.ts';
import { createWatchdog } from './watchdog.ts';

export class InferenceDied extends Error {}

export interface Child {
  loaded: Promise<void>;
  exited: Promise<void>;
  request(method: string, input: unknown, signal?: AbortSignal): AsyncIterable<unknown>;
  kill(): void;
}

/** The largest language models are read from slow disks. */
const LOAD_LIMIT_MS = 1_800_000;
const LOAD_ID = 0;

export interface Supervision {
  /** For Node. */
  flags?: string[];
  /** How long a call may stay silent before the process is killed as hung. Without it, for ever. */
  limitFor?(input: unknown, loadMs: number): number;
}

const isLast = (message: ToParent): boolean => message.type !== 'value' || message.last;

/** One life of an inference process. */
export function spawnChild(
  name: string,
  entry: URL,
  options: unknown,
  log: Logger,
  { flags = [], limitFor }: Supervision = {},
): Child {
  const child = fork(entry, [name], {
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    execArgv: ['--disable-warning=ExperimentalWarning', ...flags],
    // Left to itself, glibc learns to keep large blocks after they are freed, and the process never shrinks.
    env: { MALLOC_MMAP_THRESHOLD_: String(2 ** 20), ...process.env, ORT_DISABLE_TELEMETRY: '1' },
  });
  const loaded = Promise.withResolvers<void>();
  const exited = Promise.withResolvers<void>();
  const replies = new EventEmitter().setMaxListeners(0);
  const send = (message: ToChild): void => void child.send(message, () => {});
  let death: InferenceDied | undefined;
  let lastId = LOAD_ID;
  const bornAt = performance.now();
  let loadMs = 0;
  const kill = (): void => void child.kill('SIGKILL');
  const watchdog = createWatchdog(() => {
    death ??= new InferenceDied(`The ${name} process stopped answering.`);
    log.warn({ process: name }, death.message);
    kill();
  });

  function onDeath(cause: unknown): void {
    death ??= new InferenceDied(`The ${name} process stopped (${cause}).`);
    watchdog.stop();
    loaded.reject(death);
    if (replies.listenerCount('error')) replies.emit('error', death);
    exited.resolve();
  }

  child.stderr?.setEncoding('utf8').on('data', (text: string) => log.debug({ process: name }, text.trimEnd()));
  child.once('error', (error) => onDeath(error.message));
  child.once('exit', (code, signal) => onDeath(signal ?? `exit code ${code}`));
  child.on('message', (message: ToParent) => {
    if (message.type === 'loaded') {
      loadMs = performance.now() - bornAt;
      watchdog.heard(LOAD_ID);
      loaded.resolve();
    } else if (message.type === 'load_failed') {
      loaded.reject(new Error(`The ${name} model could not be loaded: ${message.message}`));
      kill();
    } else {
      watchdog.heard(isLast(message) ? message.id : undefined);
      replies.emit(String(message.id), message);
    }
  });
  watchdog.expect(LOAD_ID, LOAD_LIMIT_MS);
  send({ type: 'load', options });

  async function* request(method: string, input: unknown, signal?: AbortSignal): AsyncIterable<unknown> {
    if (death) throw death;
    const id = ++lastId;
    const messages = on(replies, String(id), { signal }) as AsyncIterable<[ToParent]>;
    // Sent from the signal, not from `finally`, which runs only when the caller next pulls.
    const cancel = (): void => send({ type: 'cancel', id });
    signal?.addEventListener('abort', cancel);
    let finished = false;
    // A cancelled call is still watched, since it may be the one that hangs.
    if (limitFor) watchdog.expect(id, limitFor(input, loadMs));
    send({ type: 'call', id, method, input });
    try {
      for await (const [message] of messages) {
        signal?.throwIfAborted();
        finished = isLast(message);
        if (message.type === 'failed') throw new Error(message.message);
        if (message.type === 'value') yield message.value;
        if (finished) return;
      }
    } finally {
      signal?.removeEventListener('abort', cancel);
      if (!finished) cancel();
    }
  }

  return { loaded: loaded.promise, exited: exited.promise, request, kill };
}
