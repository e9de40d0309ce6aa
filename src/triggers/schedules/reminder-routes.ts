import { z } from 'zod';
import { deleted, page, pageQuery } from '../../protocol/page.ts';
import { newReminder, reminder } from '../../protocol/triggers.ts';
import type { Listener } from '../../server/create-listener.ts';
import type { Reminders } from './reminders.ts';

export function reminderRoutes(app: Listener, reminders: Reminders): void {
  app.get('/reminders', { schema: { querystring: pageQuery, response: { 200: page(reminder) } } }, ({ query }) =>
    reminders.list(query),
  );

  app.post('/reminders', { schema: { body: newReminder, response: { 201: reminder } } }, async ({ body }, reply) =>
    reply.code(201).send(await reminders.create(body.text, body.schedule)),
  );

  app.delete(
    '/reminders/:id',
    { schema: { params: z.object({ id: z.string() }), response: { 200: deleted } } },
    async ({ params: { id } }) => {
      await reminders.cancel(id);
      return { deleted: true as const, id };
    },
  );
}
