import type { Logger } from 'pino';
import { clockTools } from './agent/clock-tools.ts';
import { createAgent, type Instruction } from './agent/create-agent.ts';
import { modelChoice } from './agent/model-choice.ts';
import { openLanguageModel } from './agent/providers/open-language-model.ts';
import { chatRoutes } from './companion/chat-routes.ts';
import { createChats } from './companion/chats.ts';
import { companionInstructions } from './companion/companion-instructions.ts';
import { keepWarm } from './companion/keep-warm.ts';
import { createLiveChat } from './companion/live-chat.ts';
import { readStatus, setupRoutes } from './companion/setup-routes.ts';
import { socketRoute } from './companion/socket-route.ts';
import { claimHome } from './db/claim-home.ts';
import { openDatabase } from './db/open-database.ts';
import { createSlot } from './models/slot.ts';
import type { Status } from './protocol/status.ts';
import { announcePort } from './server/announce-port.ts';
import { createListener } from './server/create-listener.ts';
import { listenOnFreePort } from './server/listen-on-free-port.ts';
import { guardOwner } from './server/owner-guard.ts';
import { servePages } from './server/serve-pages.ts';
import { readEnvironment } from './settings/environment.ts';
import { openLog } from './settings/open-log.ts';
import { openSettings } from './settings/settings.ts';
import { openSpeech } from './voice/open-speech.ts';

export interface AppOptions {
  env: NodeJS.ProcessEnv;
  voice: boolean;
  /** Shows a warning to whoever started Beckon. */
  tell(message: string): void;
}

export interface App {
  url: string;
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

async function wire(
  { env, voice, tell }: AppOptions,
  onStop: (cleanup: () => unknown) => void,
): Promise<Omit<App, 'stop'>> {
  const environment = readEnvironment(env);
  const { home, modelsDir } = environment;
  onStop(claimHome(home));
  const settings = openSettings(home, env);
  const log = openLog(home, environment.logLevel, tell);
  onStop(settings.watch(log));
  const db = await openDatabase(home);
  onStop(() => db.destroy());

  const speech = voice ? openSpeech(settings, modelsDir, log) : undefined;
  const model = createSlot({
    label: 'the language model',
    dir: modelsDir,
    log,
    choose: () => modelChoice(settings),
    open: (choice, store) => openLanguageModel(choice, { store, log }),
    onReady: () => warm(),
  });
  const slots = [model, ...(speech?.slots ?? [])];
  onStop(() => Promise.all(slots.map((slot) => slot.close())));

  const agent = createAgent({ model, settings, toolboxes: [clockTools(settings)] });
  const chats = createChats(db);
  const liveChat = createLiveChat(chats);
  const instructions = (): Instruction[] => companionInstructions(settings, home);
  const companion = { agent, chats, liveChat, instructions, settings, log, speculation: { started: 0, wasted: 0 } };
  const setup = { settings, model, speech: speech?.slots ?? [], speculation: companion.speculation };

  const warm = keepWarm(companion);
  settings.onChange(() => {
    for (const slot of slots) slot.refresh();
    warm();
  });

  const owner = createListener(log);
  onStop(() => owner.close());
  guardOwner(owner, environment);
  await socketRoute(owner, { ...companion, voice: speech?.voice, ears: speech });
  chatRoutes(owner, companion);
  setupRoutes(owner, setup);
  await servePages(owner);
  const port = await listenOnFreePort(owner, environment.ports);
  announcePort(environment.portFile, port, log);

  const url = `http://127.0.0.1:${port}`;
  log.info({ url }, 'Beckon has started.');
  return { url, log, status: () => readStatus(setup) };
}
