import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import type { Page } from '../../src/protocol/page.ts';
import type { Dice } from './dice.ts';
import type { Node } from './node.ts';
import { PATIENCE_MS, until } from './until.ts';

export interface Answer<Body> {
  status: number;
  runId: string | undefined;
  body: Body;
}

export interface Call {
  method?: 'GET' | 'POST' | 'PATCH';
  path: string;
  body?: object;
  headers?: Record<string, string>;
}

/** A load balancer in front of the nodes. Calls carry an admin's key, unless they name their own. */
export interface Door {
  /** Sends it once, to any node that is up. Nothing comes back when the connection breaks. */
  send<Body>(call: Call): Promise<Answer<Body> | undefined>;
  /** Sends it until it succeeds. */
  insist<Body>(call: Call): Promise<Answer<Body>>;
  /** All the pages of a list. */
  list<Item>(path: string): Promise<Item[]>;
}

const RETRY_MS = 200;

export async function ask<Body>(url: string, { method = 'POST', path, body, headers }: Call): Promise<Answer<Body>> {
  const response = await request(url + path, {
    method,
    headers: { 'content-type': 'application/json', ...headers },
    body: body && JSON.stringify(body),
  });
  const runId = response.headers['x-run-id']?.toString();
  return { status: response.statusCode, runId, body: (await response.body.json()) as Body };
}

export function createDoor(
  { nodes, key, dice, closed }: { nodes: Node[]; key: string; dice: Dice; closed: AbortSignal },
  onRefusal: (call: Call, answer: Answer<unknown>) => void,
): Door {
  async function send<Body>(call: Call): Promise<Answer<Body> | undefined> {
    const url = await until('a node was up', () => {
      closed.throwIfAborted();
      return dice.pick(nodes.filter((node) => node.url))?.url;
    });
    const headers = { authorization: `Bearer ${key}`, ...call.headers };
    const answer = await ask<Body>(url, { ...call, headers }).catch(() => undefined);
    if (answer && answer.status >= 300) onRefusal(call, answer);
    return answer;
  }

  // Attempts are counted, not time: a node that is killed again and again is down for most of it.
  async function insist<Body>(call: Call): Promise<Answer<Body>> {
    for (let attempts = 0; attempts < PATIENCE_MS / RETRY_MS; attempts++) {
      const answer = await send<Body>(call);
      if (answer && answer.status < 300) return answer;
      if (answer && answer.status < 500 && ![408, 409].includes(answer.status)) {
        throw new Error(`${call.path} answered ${answer.status}: ${JSON.stringify(answer.body)}`);
      }
      await sleep(RETRY_MS);
    }
    throw new Error(`${call.path} never succeeded.`);
  }

  async function list<Item>(path: string, cursor = ''): Promise<Item[]> {
    const { body } = await insist<Page<Item>>({ method: 'GET', path: `${path}?limit=1000${cursor}` });
    return body.next_cursor ? [...body.items, ...(await list<Item>(path, `&cursor=${body.next_cursor}`))] : body.items;
  }

  return { send, insist, list };
}
