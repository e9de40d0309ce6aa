import type { z } from 'zod';
import type { GuardedHttp } from '../net/guarded-http.ts';
import { type Bot, bot, botChange, newBot, botParams as params, usageDay } from '../protocol/bots.ts';
import { deleted, page, pageQuery } from '../protocol/page.ts';
import type { Listener } from '../server/create-listener.ts';
import { HttpError } from '../server/http-error.ts';
import type { Bots } from './bots.ts';
import type { Budgets } from './budgets.ts';

export interface BotRouteParts {
  bots: Bots;
  budgets: Budgets;
  http: GuardedHttp;
  /** Fails with a 400 unless visitors can be granted these tools. */
  checkVisitorTools(bot: Pick<Bot, 'id' | 'companion'>, names: string[]): Promise<void>;
}

export function botRoutes(app: Listener, { bots, budgets, http, checkVisitorTools }: BotRouteParts): void {
  async function checked<Change extends z.output<typeof botChange>>(
    target: Pick<Bot, 'id' | 'companion'>,
    change: Change,
  ): Promise<Change> {
    if (target.companion && change.public_chat) {
      throw new HttpError(400, 'The companion cannot be opened to visitors. Create another bot for them.');
    }
    if (change.visitor_tools) await checkVisitorTools(target, change.visitor_tools);
    if (change.handoff_webhook_url) await http.check(change.handoff_webhook_url);
    return change.handoff_webhook_url === '' ? { ...change, handoff_webhook_url: null } : change;
  }

  app.get('/bots', { schema: { querystring: pageQuery, response: { 200: page(bot) } } }, ({ query }) =>
    bots.list(query),
  );

  app.post('/bots', { schema: { body: newBot, response: { 201: bot } } }, async ({ body }, reply) =>
    reply.code(201).send(await bots.create(await checked({ id: '', companion: false }, body))),
  );

  app.get('/bots/:id', { schema: { params, response: { 200: bot } } }, (request) => bots.get(request.params.id));

  app.patch('/bots/:id', { schema: { params, body: botChange, response: { 200: bot } } }, async (request) => {
    const target = await bots.get(request.params.id);
    return bots.update(target.id, await checked(target, request.body));
  });

  app.delete('/bots/:id', { schema: { params, response: { 200: deleted } } }, async (request) => {
    const { id, companion } = await bots.get(request.params.id);
    if (companion) throw new HttpError(400, 'The companion cannot be deleted.');
    await bots.delete(id);
    return { deleted: true as const, id };
  });

  app.get('/bots/:id/usage', { schema: { params, response: { 200: page(usageDay) } } }, async (request) => ({
    items: await budgets.recentDays((await bots.get(request.params.id)).id),
    next_cursor: null,
  }));
}
