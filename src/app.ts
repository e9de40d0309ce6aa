import { hostname } from 'node:os';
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
import type { Companion } from './companion/open-companion.ts';
import { createReplyTimes } from './companion/reply-times.ts';
import { readStatus } from './companion/setup-routes.ts';
import type { Core } from './core.ts';
import { openStorage } from './db/open-storage.ts';
import { openKnowledge } from './knowledge/open-knowledge.ts';
import { openFacts } from './memory/facts/open-facts.ts';
import { openRecall } from './memory/recall/open-recall.ts';
import { combinedStatus, createSlot } from './models/slot.ts';
import { createAddressGuard } from './net/address-guard.ts';
import { createGuardedHttp } from './net/guarded-http.ts';
import { createNodes } from './nodes/nodes.ts';
import { forwardNotifications } from './notifications/forward-notifications.ts';
import { nextAnnouncement } from './notifications/next-announcement.ts';
import { notificationRoutes } from './notifications/notification-routes.ts';
import { notificationTools } from './notifications/notification-tools.ts';
import { createNotifications } from './notifications/notifications.ts';
import { pruneNotifications } from './notifications/prune-notifications.ts';
import { showOnDesktop } from './notifications/show-on-desktop.ts';
import { createModelCounts, meterModel } from './operations/meter-model.ts';
import { openOperations } from './operations/open-operations.ts';
import type { Status } from './protocol/status.ts';
import { openQueue } from './queue/open-queue.ts';
import { openSearch } from './search/open-search.ts';
import { createApiKeys } from './server/api-keys.ts';
import { createDrain } from './server/drain.ts';
import { keyRoutes } from './server/key-routes.ts';
import { createListeners } from './server/listeners.ts';
import { serveOpenApi } from './server/openapi/serve-openapi.ts';
import { servePages, servePublicPages } from './server/serve-pages.ts';
import { wholeNumber } from './settings/whole-number.ts';
import type { App, Groundwork } from './start-app.ts';
import { openSupport } from './support/open-support.ts';
import { openTriggers } from './triggers/open-triggers.ts';
import { openOutbox } from './webhooks/open-outbox.ts';

/** For an outward tool that began just before the drain was over, and for closing. */
const AFTER_DRAIN_MS = 35_000;

/** Wires the parts together, and starts the listeners and the queue. */
export async function wire(groundwork: Groundwork): Promise<Omit<App, 'stop'>> {
  const { env, publicOnly, environment, ownSettings, log, speech, onStop } = groundwork;
  const { home, modelsDir } = environment;
  const drainMs = wholeNumber(env, 'BECKON_DRAIN_SECONDS', 10, [0, 3600]) * 1000;
  const leaseMs = wholeNumber(env, 'BECKON_LEASE_SECONDS', 15, [1, 3600]) * 1000;
  const storage = await openStorage(environment);
  onStop(storage.close);
  const { db, commit, postgres } = storage;
  const ousted = Promise.withResolvers<Error>();
  await storage.join(publicOnly ? 'public' : 'owner', ousted.resolve);
  const name = `${hostname()}:${home}`;
  const shared = postgres && { config: postgres.config, node: name, leaseMs };
  const { queue, bus } = await openQueue({ db, commit, log }, shared, onStop);
  const nodes = createNodes({ db, commit, bus, settings: ownSettings, log, name, isOwner: !publicOnly });
  const { settings } = nodes;
  const owner = publicOnly ? undefined : await import('./owner-parts.ts');

  let companion: Companion | undefined;
  const modelCounts = createModelCounts();
  const model = createSlot({
    label: 'the language model',
    dir: modelsDir,
    log,
    choose: () => modelChoice(settings),
    async open(choice, store) {
      if (postgres) await nodes.needsModel;
      return meterModel(await openLanguageModel(choice, { store, log }), modelCounts);
    },
    onReady: () => companion?.warm(),
  });
  const slots = [model, ...(speech?.slots ?? [])];
  onStop(model.close);
  settings.onChange(() => {
    for (const slot of slots) slot.refresh();
    companion?.warm();
  });

  const drain = createDrain(drainMs);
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
    postgres,
    queue,
    bus,
    nodes,
    drain,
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

  const search = openSearch({ ...core, modelsDir });
  companion = await owner?.openCompanion(core, {
    model,
    speech,
    search,
    nextAnnouncement: (presentSince) => nextAnnouncement(notifications, settings, presentSince),
  });
  function publicStatus(): Status {
    const silent = { speech: [], speculation: { started: 0, wasted: 0 }, replyTimes: createReplyTimes() };
    const read = readStatus({ ...silent, settings, model, publicUrl: listeners.publicUrl });
    return nodes.canServe('visitor') ? read : { ...read, models: combinedStatus([]) };
  }
  const { show: showInOrb, status } = companion ?? { show: () => false, status: publicStatus };
  agent.equip(clockTools(settings));
  openFacts(core, { search });
  openRecall(core, { search });
  const knowledge = openKnowledge(core, { search });
  const { mailer } = openApps(core);
  const outbox = openOutbox(core);
  openTriggers(core, { outbox });
  openSupport(core, { outbox, knowledge, mailer });
  agent.equip(notificationTools(notifications, commit));
  openConnectedApps(core, { search });
  openOperations(core, { keys, status, modelCounts });
  pruneNotifications(core);
  forwardNotifications(core, notifications, {
    showInOrb,
    showOnDesktop: (text) => showOnDesktop(text, log),
    mailOwner: mailer.mailOwner,
  });

  listeners.dashboard((app) => {
    keyRoutes(app, keys, bus);
    notificationRoutes(app, notifications);
    botRoutes(app, {
      ...core,
      checkVisitorTools: async (bot, names) => checkGrants(await agent.catalogue(bot), 'visitor', names),
    });
  });
  if (owner) {
    owner.importRoutes(core);
    owner.mcpEndpoint(core);
    owner.openDashboard(core, { modelsDir, speech });
    owner.modelPickerRoutes(core);
    owner.appManifest(listeners.owner);
    await servePages(listeners.owner);
  }
  await servePublicPages(listeners.public);

  if (postgres) onStop(await nodes.join(agent));
  onStop(listeners.close);
  onStop(() => drain.run(() => queue.stop({ drained: drain.over })));
  const urls = await listeners.listen(publicOnly);
  await queue.start();
  companion?.warm();
  log.info(urls, 'Beckon has started.');
  return { urls, log, status, ousted: ousted.promise, stopWithinMs: drainMs + AFTER_DRAIN_MS };
}
