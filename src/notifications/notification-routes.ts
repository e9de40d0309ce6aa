import { z } from 'zod';
import { notification } from '../protocol/notifications.ts';
import { page, pageQuery } from '../protocol/page.ts';
import type { Listener } from '../server/create-listener.ts';
import { HttpError } from '../server/http-error.ts';
import type { Notifications } from './notifications.ts';

const response = { 200: z.object({ read: z.literal(true) }) };

export function notificationRoutes(app: Listener, notifications: Notifications): void {
  app.get(
    '/notifications',
    {
      schema: {
        querystring: pageQuery.extend({ unread: z.stringbool().optional() }),
        response: { 200: page(notification) },
      },
    },
    ({ query }) => notifications.list(query),
  );

  app.post('/notifications/read', { schema: { response } }, async () => {
    await notifications.markRead();
    return { read: true as const };
  });

  app.post(
    '/notifications/:id/read',
    { schema: { params: z.object({ id: z.string().min(1) }), response } },
    async ({ params }) => {
      if (!(await notifications.markRead(params.id)))
        throw new HttpError(404, 'There is no notification with this id.');
      return { read: true as const };
    },
  );
}
