import { checkModel } from '../../agent/check-model.ts';
import { isConfigured, modelChoice } from '../../agent/model-choice.ts';
import type { Client } from '../../client/create-client.ts';
import { createModelStore } from '../../models/store/model-store.ts';
import type { Settings } from '../../settings/settings.ts';
import type { Home } from '../home/open-home.ts';
import { type Need, quietLog } from '../models/needs.ts';
import type { Finding } from './finding.ts';

const SERVICES = {
  imap: {
    key: 'IMAP_URL',
    test: async (settings: Settings) => (await import('../../apps/mail/reading-tools.ts')).testInbox(settings),
  },
  smtp: {
    key: 'SMTP_URL',
    test: async (settings: Settings) => (await import('../../apps/mail/mailer.ts')).createMailer(settings).test(),
  },
  calendar: {
    key: 'CALENDAR_URL',
    async test(settings: Settings) {
      const { createCalendar } = await import('../../apps/calendar/calendar.ts');
      await createCalendar(settings).ask({ view: 'events', from: 'today', days: 1 });
      return 'Connected.';
    },
  },
} as const;

export function checkModels(needs: Need[]): Finding {
  const fault = needs.find((need) => need.fault)?.fault;
  if (fault) return { status: 'fail', detail: fault };
  const lacking = needs.filter(({ missing }) => missing.length > 0).map(({ role }) => role);
  if (lacking.length === 0) return { status: 'ok', detail: 'All that the settings need is here.' };
  const advice = 'Run "beckon models download", or let Beckon fetch them when it needs them.';
  return { status: 'warn', detail: `Not downloaded yet: ${lacking.join(', ')}.`, advice };
}

/** Gives the reason, if the model does not answer. */
async function askMind(settings: Settings, dir: string): Promise<string | undefined> {
  const { openLanguageModel } = await import('../../agent/providers/open-language-model.ts');
  const store = createModelStore({ dir, log: quietLog });
  const model = await openLanguageModel(modelChoice(settings), { store, log: quietLog });
  return checkModel({ use: (work) => work(model) })
    .then(
      () => undefined,
      (error: Error) => error.message,
    )
    .finally(() => model.close());
}

const askServer = async (server: Client): Promise<string | undefined> =>
  server.settings.test().then((check) => (check.ok ? undefined : check.message));

/** A running server is asked, here and below, since its environment may hold the keys. */
export async function checkMind({ server, environment }: Home, settings: Settings, needs: Need[]): Promise<Finding> {
  const choice = modelChoice(settings);
  const name = `${choice.provider}${choice.model && ` (${choice.model})`}`;
  if (!(server ? (await server.status()).configured : isConfigured(choice))) {
    const key = choice.provider === 'Custom' ? 'CUSTOM_BASE_URL' : `${choice.provider.toUpperCase()}_API_KEY`;
    return { status: 'fail', detail: `${name} is not set up.`, advice: `Run "beckon config set ${key}".` };
  }
  if (needs.some(({ role, missing, fault }) => role === 'mind' && (fault || missing.length > 0))) {
    return { status: 'off', detail: 'Not tried, since its model is not here.' };
  }
  const fault = await (server ? askServer(server) : askMind(settings, environment.modelsDir));
  return fault
    ? { status: 'fail', detail: `${name} does not answer.`, advice: fault }
    : { status: 'ok', detail: `${name} answers.` };
}

export async function checkService(
  service: keyof typeof SERVICES,
  { server }: Home,
  settings: Settings,
): Promise<Finding> {
  const { key, test } = SERVICES[service];
  const { credentials } = await (server?.settings.get() ?? settings.view());
  if (!credentials[key]?.set) return { status: 'off', detail: `Not set up. To use it: beckon config set ${key}` };
  const { ok, detail } = await (server?.testConnection(service) ??
    test(settings).then(
      (found) => ({ ok: true, detail: found }),
      (error: Error) => ({ ok: false, detail: error.message }),
    ));
  return ok ? { status: 'ok', detail } : { status: 'fail', detail, advice: `To correct it: beckon config set ${key}` };
}
