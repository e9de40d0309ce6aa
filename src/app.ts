import type { Logger } from 'pino';
import { checkGrants } from './agent/check-grants.ts';
import { clockTools } from './agent/clock-tools.ts';
import { createAgent } from './agent/create-agent.ts';
import { modelChoice } from './agent/model-choice.ts';
import { openLanguageModel } from './agent/providers/open-language-model.ts';
import { openConnectedApps } from './apps/connected/open-connected-apps.ts';
import { openApps } from './apps/open-apps.ts';
import { botRoutes } from './bots/bot-routes.ts';
import { openBots } from './bots/bots.ts';
import { createBudgets } from './bots/budgets.ts';
import { modelPickerRoutes } from './companion/model-picker-routes.ts';
import { type Companion, openCompanion } from './companion/open-companion.ts';
import type { Core } from './core.ts';
import { openDashboard } from './dashboard/open-dashboard.ts';
import { claimHome } from './db/claim-home.ts';
import { createGroupCommit } from './db/group-commit.ts';
import { openDatabase } from './db/open-database.ts';
import { importRoutes } from './import/import-routes.ts';
import { openKnowledge } from './knowledge/open-knowledge.ts';
import { mcpEndpoint } from './mcp-endpoint/mcp-endpoint.ts';
import { openFacts } from './memory/facts/open-facts.ts';
import { openRecall } from './memory/recall/open-recall.ts';
import { createSlot } from './models/slot.ts';
import { createAddressGuard } from './net/address-guard.ts';
import { createGuardedHttp } from './net/guarded-http.ts';
import { forwardNotifications } from './notifications/forward-notifications.ts';
import { nextAnnouncement } from './notifications/next-announcement.ts';
import { notificationRoutes } from './notifications/notification-routes.ts';
import { notificationTools } from './notifications/notification-tools.ts';
import { createNotifications } from './notifications/notifications.ts';
import { showOnDesktop } from './notifications/show-on-desktop.ts';
import type { Status } from './protocol/status.ts';
import { createBus } from './queue/bus.ts';
import { createQueue } from './queue/queue.ts';
import { openSearch } from './search/open-search.ts';
import { createApiKeys } from './server/api-keys.ts';
import { appManifest } from './server/app-manifest.ts';
import { keyRoutes } from './server/key-routes.ts';
import { createListeners } from './server/listeners.ts';
import { serveOpenApi } from './server/openapi/serve-openapi.ts';
import { servePages, servePublicPages } from './server/serve-pages.ts';
import { readEnvironment } from './settings/environment.ts';
import { openLog } from './settings/open-log.ts';
import { openSettings } from './settings/settings.ts';
import { openSupport } from './support/open-support.ts';
import { openTriggers } from './triggers/open-triggers.ts';
import { openSpeech } from './voice/open-speech.ts';
import { openOutbox } from './webhooks/open-outbox.ts';

export interface AppOptions {
  env: NodeJS.ProcessEnv;
  voice: boolean;
  publicOnly: boolean;
  /** Shows a warning to whoever started Beckon. */
  tell(message: string): void;
}

export interface App {
  /** The address of each listener that is up. */
  urls: { owner?: string; public?: string };
  log: Logger;
  status(): Status;
  stop(): Promise<void>;
}

/** Wires the parts together and starts serving. Models go on loading after it resolves. */
export async function startApp(options: AppOptions): Promise<App> {
  const cleanups: (() => unknown)[] = [];
  async function stop(): Promise<void> {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  }
  try {
    return { ...(await wire(options, (cleanup) => cleanups.push(cleanup))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function wire({ env, voice, publicOnly, tell }: AppOptions, onStop: Core['onStop']): Promise<Omit<App, 'stop'>> {
  const environment = readEnvironment(env);
  const { home, modelsDir } = environment;
  onStop(claimHome(home));
  const settings = openSettings(home, env);
  const log = openLog(home, environment.logLevel, tell);
  onStop(settings.watch(log));
  const db = await openDatabase(home);
  onStop(() => db.destroy());

  let companion: Companion | undefined;
  const speech = voice && !publicOnly ? openSpeech(settings, modelsDir, log) : undefined;
  const model = createSlot({
    label: 'the language model',
    dir: modelsDir,
    log,
    choose: () => modelChoice(settings),
    open: (choice, store) => openLanguageModel(choice, { store, log }),
    onReady: () => companion?.warm(),
  });
  const slots = [model, ...(speech?.slots ?? [])];
  onStop(() => Promise.all(slots.map((slot) => slot.close())));
  settings.onChange(() => {
    for (const slot of slots) slot.refresh();
    companion?.warm();
  });

  const commit = createGroupCommit(db);
  const queue = createQueue({ db, commit, log });
  const bus = createBus();
  const http = createGuardedHttp(createAddressGuard(environment.privateTargets));
  onStop(http.close);
  const keys = createApiKeys(db);
  const listeners = createListeners(environment, keys, log);
  serveOpenApi(listeners);
  const agent = createAgent(model, settings);
  const bots = await openBots({ db, commit, bus });
  const budgets = createBudgets(db, settings);
  const notifications = createNotifications({ db, commit, queue, bus });
  const { notify } = notifications;
  const core: Core = {
    db,
    commit,
    queue,
    bus,
    settings,
    env,
    home,
    log,
    http,
    listeners,
    agent,
    bots,
    budgets,
    notify,
    onStop,
  };

  companion = await openCompanion(core, {
    model,
    speech,
    nextAnnouncement: (presentSince) => nextAnnouncement(notifications, settings, presentSince),
  });
  const { show: showInOrb, status } = companion;
  agent.equip(clockTools(settings));
  const search = openSearch({ ...core, modelsDir });
  openFacts(core, { search });
  openRecall(core, { search });
  const knowledge = openKnowledge(core, { search });
  const { mailer } = openApps(core);
  importRoutes(core);
  mcpEndpoint(core);
  openDashboard(core, { modelsDir, speech });
  modelPickerRoutes(core);
  const outbox = openOutbox(core);
  openTriggers(core, { outbox });
  openSupport(core, { outbox, knowledge, mailer });
  agent.equip(notificationTools(notifications, commit));
  openConnectedApps(core, { search });
  forwardNotifications(
    notifications,
    { showInOrb, showOnDesktop: (text) => showOnDesktop(text, log), mailOwner: mailer.mailOwner },
    queue,
    bus,
  );

  listeners.dashboard((app) => {
    keyRoutes(app, keys, bus);
    notificationRoutes(app, notifications);
    botRoutes(app, {
      ...core,
      checkVisitorTools: async (bot, names) => checkGrants(await agent.catalogue(bot), 'visitor', names),
    });
  });
  appManifest(listeners.owner);
  await servePages(listeners.owner);
  await servePublicPages(listeners.public);

  onStop(queue.stop);
  onStop(listeners.close);
  const urls = await listeners.listen(publicOnly);
  await queue.start();
  companion.warm();
  log.info(urls, 'Beckon has started.');
  return { urls, log, status };
}
