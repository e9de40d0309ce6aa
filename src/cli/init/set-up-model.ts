import { cpSync, createReadStream, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isConfigured, modelChoice } from '../../agent/model-choice.ts';
import type { ModelChoice } from '../../agent/providers/model-choice.ts';
import { createModelStore } from '../../models/store/model-store.ts';
import type { SettingsChange } from '../../protocol/settings.ts';
import { SetupError } from '../../protocol/setup-error.ts';
import { cleanValue } from '../../settings/clean-value.ts';
import { KEY_OF_ADDRESS, PREFERENCES } from '../../settings/keys.ts';
import { openSettings, type Settings } from '../../settings/settings.ts';
import { checkMind } from '../doctor/service-checks.ts';
import { ExitError } from '../exit-error.ts';
import type { Home } from '../home/open-home.ts';
import type { InitOptions } from '../init.ts';
import { findNeeds, quietLog } from '../models/needs.ts';
import { readBytes } from '../terminal/input.ts';
import { tell } from '../terminal/output.ts';
import { withProgress } from '../terminal/with-progress.ts';
import type { Questions } from './questions.ts';

type Choice = Pick<ModelChoice, 'provider'> & Partial<ModelChoice>;

const MOST_KEY_BYTES = 8192;
const PROVIDERS = `Which model? Local runs here, needs no key and is small; tools and visitors call for one of the others.
${PREFERENCES.LLM_PROVIDER.join(', ')}`;

function changeOf({ provider, model, baseUrl, apiKey }: Choice): SettingsChange {
  const prefix = provider.toUpperCase();
  return {
    preferences: { LLM_PROVIDER: provider },
    text_settings: {
      ...(model && { [`${prefix}_MODEL`]: model }),
      ...(baseUrl && { [`${prefix}_BASE_URL`]: baseUrl }),
    },
    credentials: apiKey ? { [`${prefix}_API_KEY`]: apiKey } : {},
  };
}

const readKey = async (file: string): Promise<string> =>
  new TextDecoder().decode(await readBytes(file === '-' ? process.stdin : createReadStream(file), MOST_KEY_BYTES));

/** Puts each answer into `draft`, and so offers for the next question what would then be in force. */
async function choose(draft: Settings, options: Partial<InitOptions>, questions: Questions): Promise<void> {
  const cleanProvider = (name: string): string =>
    cleanValue('LLM_PROVIDER', name, PREFERENCES.LLM_PROVIDER, 'The provider');
  const provider = cleanProvider(
    options.provider ?? (await questions.text(PROVIDERS, draft.get('LLM_PROVIDER'), cleanProvider)),
  ) as Choice['provider'];
  const save = (part: Partial<Choice>): void => draft.update(changeOf({ provider, ...part }));
  async function settle(field: 'baseUrl' | 'model', question: string): Promise<void> {
    const offered = modelChoice(draft)[field] ?? '';
    const keep = (answer: string): string => {
      save({ [field]: answer });
      return answer;
    };
    if (options[field] !== undefined) keep(options[field]);
    else if (questions.interactive) await questions.text(question, offered, keep);
  }

  save({});
  const hasAddress = `${provider.toUpperCase()}_BASE_URL` in KEY_OF_ADDRESS;
  if (options.baseUrl && !hasAddress) throw new ExitError('usage', '--base-url is only for Ollama and Custom.');
  if (options.keyFile && provider === 'Local') throw new ExitError('usage', 'Local needs no key. Add --provider.');
  if (hasAddress) await settle('baseUrl', provider === 'Custom' ? 'Its address, ending in /v1' : 'Its address');
  if (provider !== 'Local') {
    const ifBlank = modelChoice(draft).apiKey ? '; Enter keeps the saved one' : hasAddress ? '; Enter for none' : '';
    save({
      apiKey: await (options.keyFile ? readKey(options.keyFile) : questions.secret(`Key (not shown${ifBlank})`)),
    });
  }
  await settle('model', 'Model');
  if (isConfigured(modelChoice(draft))) return;
  if (questions.interactive)
    throw new SetupError(`${provider} needs ${hasAddress ? 'an address and a model' : 'a key'}.`);
  throw new ExitError('usage', `${provider} needs ${hasAddress ? '--base-url and --model' : '--key-file'}.`);
}

async function check(home: Home, draft: Settings): Promise<void> {
  const dir = home.environment.modelsDir;
  const mind = (await findNeeds(draft, dir)).find(({ role }) => role === 'mind');
  if (mind?.missing.length) {
    const store = createModelStore({ dir, log: quietLog });
    process.once('exit', store.close);
    await (await withProgress(store.activity, mind.open(store))).close();
  }
  tell('Asking the model for a word…');
  // A running server would answer for the model that it has now.
  const { status, detail, advice } = await checkMind({ ...home, server: undefined }, draft, []);
  if (status !== 'ok')
    throw new SetupError(`${detail} ${advice}\nWith --no-check, a model is saved without being called.`);
  tell(detail);
}

/** The choice is made on a copy of the settings, so one that does not work never replaces one that does. */
export async function setUpModel(home: Home, options: InitOptions, questions: Questions): Promise<void> {
  const folder = home.make();
  await home.settings();
  const copy = mkdtempSync(join(folder, '.init-'));
  process.once('exit', () => rmSync(copy, { recursive: true, force: true }));
  for (const name of ['config.json', 'auth.json', 'personalities']) {
    if (existsSync(join(folder, name))) cpSync(join(folder, name), join(copy, name), { recursive: true });
  }
  const draft = openSettings(copy, process.env);

  for (let given: Partial<InitOptions> = options; ; given = {}) {
    try {
      await choose(draft, given, questions);
      if (options.check) await check(home, draft);
      break;
    } catch (error) {
      if (error instanceof ExitError) throw error;
      tell((error as Error).message);
      if (questions.interactive && (await questions.yesOrNo('Try again?', true))) continue;
      throw new ExitError('failed', 'Nothing was changed.');
    }
  }
  // What this shell's environment gave is saved too, since a service will not have that environment.
  openSettings(folder, {}).update(changeOf(modelChoice(draft)));
}
