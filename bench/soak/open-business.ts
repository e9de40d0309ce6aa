import { createHmac } from 'node:crypto';
import type { CreatedSession } from '../../src/protocol/support.ts';

export interface Business {
  signal(round: number): Promise<void>;
  /** A visitor with an open stream asks a question. Every second one is handed over, answered and resolved. */
  visit(round: number): Promise<void>;
}

async function post<Reply>(url: string, body: object = {}, headers: Record<string, string> = {}): Promise<Reply> {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as Reply;
}

/** Sets up a bot with knowledge and a trigger of each response mode, whose events go to `receiver`. */
export async function openBusiness(ownerUrl: string, receiver: string): Promise<Business> {
  const dashboard = `${ownerUrl}/v1/dashboard`;
  const { id } = await post<{ id: string }>(`${dashboard}/bots`, {
    name: 'Shop',
    public_chat: true,
    handoff_webhook_url: receiver,
    daily_token_budget: 1e12,
  });
  await post(`${dashboard}/bots/${id}/knowledge`, { title: 'Orders', text: 'An order is sent within two days.' });
  const addTrigger = (mode: string): Promise<{ url: string; secret: string }> =>
    post(`${dashboard}/bots/${id}/triggers`, {
      name: mode,
      task: 'Note the order.',
      response_mode: mode,
      result_url: receiver,
    });
  const [queued, awaited] = [await addTrigger('acknowledge'), await addTrigger('wait')];
  const publicUrl = new URL(queued.url).origin;

  return {
    async signal(round) {
      const { url, secret } = round % 3 ? queued : awaited;
      const body = { order: round, lines: 'One blue teapot. '.repeat(100) };
      const signature = createHmac('sha256', secret).update(JSON.stringify(body)).digest('hex');
      await post(url, body, { 'x-hook-signature': `sha256=${signature}` });
    },
    async visit(round) {
      const { session_id, token } = await post<CreatedSession>(`${publicUrl}/v1/bots/${id}/sessions`);
      const calls = `${publicUrl}/v1/sessions/${session_id}`;
      const headers = { authorization: `Bearer ${token}` };
      const stream = await fetch(`${calls}/events`, { headers });
      try {
        await post(`${calls}/messages`, { text: `When is order ${round} sent?` }, headers);
        if (round % 2) return;
        await post(`${calls}/escalate`, {}, headers);
        await post(`${dashboard}/sessions/${session_id}/messages`, { text: 'It is on its way.' });
        await post(`${calls}/messages`, { text: 'Thank you.' }, headers);
        await post(`${dashboard}/sessions/${session_id}/resolve`);
      } finally {
        await stream.body?.cancel();
      }
    },
  };
}
