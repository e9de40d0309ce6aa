import { openHome } from '../home/open-home.ts';
import { settingsInForce } from '../home/settings-in-force.ts';
import { findNeeds } from '../models/needs.ts';
import { checkStore } from './check-store.ts';
import type { Check, Finding } from './finding.ts';
import { checkDisk, checkHome, checkOwnerPort, checkPublicPort } from './machine-checks.ts';
import { checkMind, checkModels, checkService } from './service-checks.ts';

const failure = ({ message }: Error): Finding => ({ status: 'fail', detail: message });

async function check(name: string, look: () => Finding | Promise<Finding>): Promise<Check> {
  return { name, ...(await Promise.resolve().then(look).catch(failure)) };
}

/** Changes nothing and downloads nothing. A check that breaks is a failure of its own, and the others go on. */
export async function* runChecks(offline: boolean): AsyncIterable<Check> {
  // The launcher lets no older Node get this far.
  yield { name: 'Node', status: 'ok', detail: `${process.versions.node} on ${process.platform} ${process.arch}` };
  const opened = await Promise.resolve()
    .then(openHome)
    .catch((error: Error) => error);
  if (opened instanceof Error) return yield { name: 'Environment', ...failure(opened) };
  const { environment } = opened;
  yield check('Home', () => checkHome(environment));
  yield check('Database', () => checkStore(environment));
  yield check('Disk', () => checkDisk(environment));
  const listener = await check('Owner port', () => checkOwnerPort(opened));
  yield listener;
  yield check('Public port', () => checkPublicPort(opened));

  const home = listener.status === 'fail' ? { ...opened, server: undefined } : opened;
  const settings = await settingsInForce(home).catch((error: Error) => error);
  if (settings instanceof Error) return yield { name: 'Settings', ...failure(settings) };
  yield { name: 'Settings', status: 'ok', detail: 'They are valid.' };
  const needs = await findNeeds(settings, environment.modelsDir);
  yield check('Models', async () => {
    const error = (await home.server?.status())?.models.error;
    return error ? { status: 'fail', detail: error } : checkModels(needs);
  });
  if (offline) return;
  yield* [
    check('Mind', () => checkMind(home, settings, needs)),
    check('Reading mail', () => checkService('imap', home, settings)),
    check('Sending mail', () => checkService('smtp', home, settings)),
    check('Calendar', () => checkService('calendar', home, settings)),
  ];
}
