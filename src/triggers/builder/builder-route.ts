import { botParams } from '../../protocol/bots.ts';
import { builderMessage, builderReply } from '../../protocol/triggers.ts';
import type { Listener } from '../../server/create-listener.ts';
import type { Builder } from './builder.ts';

export function builderRoute(app: Listener, builder: Builder): void {
  app.post(
    '/bots/:id/builder/messages',
    { schema: { params: botParams, body: builderMessage, response: { 200: builderReply } } },
    ({ params, body }, { raw }) => builder.send(params.id, body.text, raw),
  );
}
