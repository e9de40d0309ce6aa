// The product's own signed endpoint with an intake that keeps nothing. Takes a secret and a port.
import { pino } from 'pino';
import { newId } from '../../src/db/new-id.ts';
import { createListener } from '../../src/server/create-listener.ts';
import { createDrain } from '../../src/server/drain.ts';
import { hookRoute } from '../../src/triggers/signals/hook-route.ts';
import type { StoredTrigger } from '../../src/triggers/stored-trigger.ts';

const runId = newId('run');
const trigger = { secret: process.argv[2], old_secret: null, fields: { signature_scheme: 'hook' } } as StoredTrigger;
const app = createListener(pino({ enabled: false }));
hookRoute(app, {
  triggerOf: async () => trigger,
  intake: async () => ({ runId, waits: false }),
  awaitRun: async () => undefined,
  drain: createDrain(0),
});
await app.listen({ host: '127.0.0.1', port: Number(process.argv[3]) });
