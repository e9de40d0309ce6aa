import { createParser } from 'eventsource-parser';
import { HEARTBEAT_MS } from '../../src/protocol/support.ts';
import { ApiError, fetchApi } from './call-api.ts';
import { retryDelay } from './retry-delay.ts';

export interface Stream<Event> {
  /** Asked again for each connection, so that it can say where to resume. */
  url(): string;
  key?: string;
  onEvent(event: Event): void;
  /** The stream could not be opened. It is tried again unless this stops it; one that merely ends is not reported. */
  onDown(error: ApiError): void;
}

/** Keeps a stream of server-sent JSON events open until the function that it returns is called. */
export function followStream<Event>({ url, key, onEvent, onDown }: Stream<Event>): () => void {
  let connection: AbortController | undefined;
  let timer: ReturnType<typeof setTimeout>;
  let failures = 0;

  function after(delayMs: number, work: () => void): void {
    clearTimeout(timer);
    timer = setTimeout(work, delayMs);
  }

  async function read(own: AbortController): Promise<void> {
    // A connection that died with a sleeping laptop or a changed network never reports an end.
    const expectMore = (): void => after(HEARTBEAT_MS * 2.5, () => own.abort());
    expectMore();
    const { body } = await fetchApi(url(), { key, signal: own.signal });
    const reader = (body as NonNullable<Response['body']>).pipeThrough(new TextDecoderStream()).getReader();
    const parser = createParser({ onEvent: ({ data }) => own === connection && onEvent(JSON.parse(data)) });
    for (let chunk = await reader.read(); !chunk.done && own === connection; chunk = await reader.read()) {
      failures = 0;
      expectMore();
      parser.feed(chunk.value);
    }
  }

  async function connect(): Promise<void> {
    connection?.abort();
    const own = new AbortController();
    connection = own;
    const fault = await read(own).catch((error: unknown) => error);
    if (own !== connection) return;
    const error = fault instanceof ApiError ? fault : undefined;
    after(error?.retryAfterMs || retryDelay(failures++), connect);
    if (error) onDown(error);
  }

  const listening = new AbortController();
  for (const change of ['online', 'offline']) addEventListener(change, connect, { signal: listening.signal });
  void connect();
  return () => {
    listening.abort();
    clearTimeout(timer);
    connection?.abort();
    connection = undefined;
  };
}
