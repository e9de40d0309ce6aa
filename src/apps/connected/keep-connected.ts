import { EventEmitter, once } from 'node:events';
import type { ConnectedApp } from '../../protocol/connected.ts';
import { type RemoteTool, SessionExpired, type Source } from './source.ts';

export interface Connection {
  source: Source;
  state: ConnectedApp['state'];
  error: string | null;
  /** The last that were reported. They outlast a failure, so that grants can still be checked. */
  tools: RemoteTool[];
  /** Resolves when the first try has ended, either way. */
  tried: Promise<void>;
  /** Runs a tool over the connection as it is now, which may be newer than the one that listed it. */
  call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<string>;
  /** Tries again soon, if it has failed and its tools may be wanted. */
  nudge(): void;
  close(): Promise<void>;
}

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5 * 60_000;
const NUDGE_AFTER_MS = 10_000;
/** A connection that lasted this long was a good one, and the next failure starts afresh. */
const STEADY_MS = 30_000;

/** Connects in the background, and again after every failure, less and less often. */
export function keepConnected(source: Source, onChange: (connection: Connection) => void): Connection {
  const closing = new AbortController();
  const tried = Promise.withResolvers<void>();
  let wake = (): void => {};
  let failedAt = 0;
  const updates = new EventEmitter().setMaxListeners(0);

  async function callOnce(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<string> {
    const usable = connection.state === 'connected' && !closing.signal.aborted;
    const tool = usable && connection.tools.find((candidate) => candidate.name === name);
    if (!tool) throw new Error('It is no longer connected, and was not run.');
    return tool.call(args, signal);
  }

  const connection: Connection = {
    source,
    state: 'connecting',
    error: null,
    tools: [],
    tried: tried.promise,
    call: (name, args, signal) =>
      callOnce(name, args, signal).catch(async (error) => {
        if (!(error instanceof SessionExpired)) throw error;
        const renewed = once(updates, 'update', { signal });
        wake();
        await renewed;
        return callOnce(name, args, signal);
      }),
    nudge() {
      if (performance.now() - failedAt > NUDGE_AFTER_MS) wake();
    },
    async close() {
      closing.abort();
      wake();
      await running;
    },
  };

  function update(change: Partial<Connection>): void {
    Object.assign(connection, change);
    if (!closing.signal.aborted) onChange(connection);
    tried.resolve();
    updates.emit('update');
  }

  /** Resolves when the connection has ended. */
  async function live(): Promise<void> {
    const ended = new AbortController();
    const signal = AbortSignal.any([closing.signal, ended.signal]);
    const over = new Promise((resolve) => signal.addEventListener('abort', resolve));
    function onLost({ message }: Error): void {
      if (signal.aborted) return;
      ended.abort();
      update({ state: 'failed', error: message });
    }
    function onTools(tools: RemoteTool[]): void {
      if (!signal.aborted) update({ state: 'connected', error: null, tools });
    }
    const disconnect = await source.connect({ signal, onTools, onLost }).catch(onLost);
    await over;
    await disconnect?.();
  }

  async function run(): Promise<void> {
    let delayMs = FIRST_RETRY_MS;
    while (!closing.signal.aborted) {
      const startedAt = performance.now();
      const before = connection.tools;
      await live();
      if (closing.signal.aborted) break;
      failedAt = performance.now();
      if (connection.tools !== before && failedAt - startedAt > STEADY_MS) delayMs = FIRST_RETRY_MS;
      const woken = Promise.withResolvers<void>();
      wake = woken.resolve;
      const timer = setTimeout(wake, delayMs);
      await woken.promise;
      clearTimeout(timer);
      delayMs = Math.min(LAST_RETRY_MS, delayMs * 2);
    }
    tried.resolve();
  }
  const running = run();
  return connection;
}
