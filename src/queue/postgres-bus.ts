import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { Logger } from 'pino';
import { type Bus, createBus } from './bus.ts';

type Message = [topic: string, id?: string];

const CHANNEL = 'beckon';
/** PostgreSQL refuses a payload of 8,000 bytes. */
const MAX_BYTES = 7900;
/** What is published within this time of one batch goes out in the next. */
const BATCH_MS = 10;
const PING_MS = 10_000;
const RECONNECT_MS = 500;
/** Stands for messages that could not be sent. */
const LOST = 'null';

function encoded(topic: string, id: string | undefined): string {
  const text = JSON.stringify(id === undefined ? [topic] : [topic, id]);
  return Buffer.byteLength(text) < MAX_BYTES ? text : LOST;
}

/** Each payload is a JSON array: its sender, which skips it, and then as many messages as fit. */
function payloadsOf(sender: string, messages: string[]): string[] {
  const batches: string[][] = [];
  let bytes = MAX_BYTES;
  for (const message of messages) {
    const size = Buffer.byteLength(message) + 1;
    if (bytes + size > MAX_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(message);
    bytes += size;
  }
  return batches.map((batch, index) => `["${sender}.${index}",${batch}]`);
}

/** The bus of all nodes, on LISTEN and NOTIFY. It keeps one connection, and makes a new one when that is lost. */
export async function openPostgresBus(config: pg.ClientConfig, log: Logger): Promise<Bus & { close(): Promise<void> }> {
  const events = new EventEmitter();
  const self = randomBytes(8).toString('hex');
  const outgoing = new Set<string>();
  let work = Promise.withResolvers<void>();
  let closed = false;

  function lookAgain(): void {
    for (const topic of events.eventNames()) events.emit(topic, undefined);
  }

  function hear({ payload = '' }: pg.Notification): void {
    try {
      const [sender, ...messages] = JSON.parse(payload) as [string, ...(Message | null)[]];
      if (sender.startsWith(self)) return;
      for (const message of messages) message ? events.emit(message[0], message[1]) : lookAgain();
    } catch (error) {
      log.warn({ err: error }, 'A message from another node could not be handled.');
    }
  }

  async function connect(): Promise<pg.Client> {
    const client = new pg.Client({ ...config, query_timeout: PING_MS });
    // The next query fails too, and that is handled.
    client.on('error', () => work.resolve()).on('notification', hear);
    try {
      await client.connect();
      await client.query(`listen ${CHANNEL}`);
      return client;
    } catch (error) {
      void client.end();
      throw error;
    }
  }

  /** With nothing to send, the query still shows that the connection is alive. */
  async function send(client: pg.Client): Promise<void> {
    work = Promise.withResolvers();
    const payloads = payloadsOf(self, [...outgoing]);
    outgoing.clear();
    await client.query(`select pg_notify('${CHANNEL}', payload) from unnest($1::text[]) payload`, [payloads]);
  }

  async function keepSending(first: pg.Client): Promise<void> {
    const ping = setInterval(() => work.resolve(), PING_MS).unref();
    let client: pg.Client | undefined = first;
    while (!closed) {
      try {
        if (!client) {
          client = await connect();
          lookAgain();
        }
        await work.promise;
        await send(client);
        await sleep(BATCH_MS);
      } catch (error) {
        log.debug({ err: error }, 'The other nodes cannot be reached.');
        void client?.end();
        client = undefined;
        outgoing.clear();
        outgoing.add(LOST);
        work.resolve();
        if (!closed) await sleep(RECONNECT_MS);
      }
    }
    clearInterval(ping);
    if (client && outgoing.size) await send(client).catch(() => {});
    await client?.end();
  }

  function forward(topic: string, id?: string): void {
    const message = encoded(topic, id);
    // A repeat takes the later place, so that the last word stays the last.
    outgoing.delete(message);
    outgoing.add(message);
    work.resolve();
  }

  const sending = keepSending(await connect());
  return {
    ...createBus(events, forward),
    close() {
      closed = true;
      work.resolve();
      return sending;
    },
  };
}
