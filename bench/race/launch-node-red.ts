import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, type Server, startProcess } from '../start-process.ts';
import { installNodeRed } from './install-peers.ts';
import { offlineEnvironment } from './offline-environment.ts';

const SECRET = 'whsec_benchmark';

const CHECK_SIGNATURE = `
const crypto = global.get('crypto');
const digest = crypto.createHmac('sha256', '${SECRET}').update(msg.payload).digest('hex');
const [wanted, given] = ['sha256=' + digest, msg.req.headers['x-hook-signature'] ?? ''].map((text) => Buffer.from(text));
msg.statusCode = wanted.length === given.length && crypto.timingSafeEqual(wanted, given) ? 202 : 401;
msg.payload = '';
return msg;`;

const FLOW = [
  { id: 'tab', type: 'tab' },
  { id: 'in', z: 'tab', type: 'http in', url: '/hook', method: 'post', skipBodyParsing: true, wires: [['check']] },
  { id: 'check', z: 'tab', type: 'function', func: CHECK_SIGNATURE, outputs: 1, wires: [['out']] },
  { id: 'out', z: 'tab', type: 'http response', wires: [] },
];

/** Node-RED with one flow, which checks a signal's signature, answers 202 and stores nothing. Its editor is off. */
export async function launchNodeRed(): Promise<Server & { secret: string }> {
  const [script, port] = [await installNodeRed(), await freePort()];
  const env = offlineEnvironment();
  const settings = { uiHost: '127.0.0.1', uiPort: port, httpAdminRoot: false, flowFile: 'flows.json' };
  writeFileSync(join(env.HOME, 'flows.json'), JSON.stringify(FLOW));
  writeFileSync(
    join(env.HOME, 'settings.js'),
    `module.exports = { ...${JSON.stringify(settings)}, functionGlobalContext: { crypto: require('node:crypto') } };`,
  );
  const url = `http://127.0.0.1:${port}/hook`;
  const server = await startProcess(
    [process.execPath, script, '--userDir', env.HOME, '--no-telemetry'],
    { ...env, NODE_ENV: 'production' },
    async () => {
      const unsigned = await fetch(url, { method: 'POST', body: '{}' }).catch(() => undefined);
      return unsigned?.status === 401 ? url : undefined;
    },
  );
  return { ...server, secret: SECRET };
}
