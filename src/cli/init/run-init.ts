import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { allItems } from '../../client/all-items.ts';
import { envFileIn, envFileWith } from '../../settings/env-file.ts';
import { ExitError } from '../exit-error.ts';
import { openHome } from '../home/open-home.ts';
import { withKeys } from '../home/with-keys.ts';
import type { InitOptions } from '../init.ts';
import { print, tell } from '../terminal/output.ts';
import { deployFiles } from './deploy-files.ts';
import { hasSystemd, installService } from './install-service.ts';
import { nextSteps } from './next-steps.ts';
import { planService, type ServicePlan } from './plan-service.ts';
import { createQuestions } from './questions.ts';
import { setUpModel } from './set-up-model.ts';

function writeFiles(plan: ServicePlan): void {
  const { home, modelsDir } = plan.environment;
  const deploy = join(home, 'deploy');
  const files = Object.entries(deployFiles(plan));
  // systemd does not start a unit whose writable folder is missing.
  for (const folder of [deploy, modelsDir]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(envFileIn(home), envFileWith(home, plan.variables), { mode: 0o600 });
  for (const [name, text] of files) writeFileAtomic.sync(join(deploy, name), text, { mode: 0o600 });
  tell(`\nWrote ${envFileIn(home)}, and in ${deploy}: ${files.map(([name]) => name).join(', ')}.`);
}

async function makeFirstKey(): Promise<void> {
  await withKeys(async (keys) => {
    for await (const { role } of allItems((page) => keys.list(page))) {
      if (role === 'admin') return tell('There is an admin key already. "beckon keys create" makes others.');
    }
    const { key } = await keys.create({ name: 'Owner', role: 'admin' });
    tell('\nYour admin key, for the API and /inbox at the public address. It is shown only this once:');
    print(key);
  });
}

/** The key is all that goes to standard output. */
export async function runInit(options: InitOptions): Promise<void> {
  if (options.install && !hasSystemd()) {
    throw new ExitError('usage', '--install needs systemd, which is not running here. Leave it out.');
  }
  const home = openHome();
  const questions = createQuestions(Boolean(process.stdin.isTTY) && !options.yes);
  if (options.server && process.getuid?.() === 0) {
    tell('The service will run as root. An account of its own is safer: see docs/deployment.md.\n');
  }
  const plan = options.server ? await planService(home, options, questions) : undefined;
  await setUpModel(home, options, questions);
  if (!plan) {
    const next = home.addresses ? 'The running server follows at once.' : 'Start with "beckon".';
    return tell(`Saved in ${home.environment.home}. ${next}`);
  }

  writeFiles(plan);
  await makeFirstKey();
  const question = '\nInstall the service and start it now? This needs root.';
  const installs = options.install ?? (hasSystemd() && (await questions.yesOrNo(question, false)));
  if (installs) await installService(plan);
  tell(`\n${nextSteps(plan, installs)}`);
}
