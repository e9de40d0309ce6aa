// The product's own signed endpoint with an intake that keeps nothing. Prints its address.
import { pino } from 'pino';
import { newId } from '../../src/db/new-id.ts';
import { createListener } from '../../src/server/create-listener.ts';
import { hookRoute } from '../../src/triggers/signals/hook-route.ts';
import type { StoredTrigger } from '../../src/triggers/stored-trigger.ts';

const runId = newId('run');
const trigger = { secret: process.argv[2], old_secret: null, fields: { signature_scheme: 'hook' } } as StoredTrigger;
const app = createListener(pino({ enabled: false }));
hookRoute(app, {
  triggerOf: async () => trigger,
  intake: async () => ({ runId, waits: false }),
  awaitRun: async () => undefined,
});
console.log(`${await app.listen({ host: '127.0.0.1', port: 0 })}/v1/hooks/${newId('trg')}`);
