import { setFlagsFromString } from 'node:v8';
import { hasDesktop } from '../apps/connected/open-in-browser.ts';
import { findYumii } from '../import/find-yumii.ts';
import { readEnvironment } from '../settings/environment.ts';
import { type App, startApp } from '../start-app.ts';
import { leaveAddresses } from './home/server-addresses.ts';
import { createProgressLine, type ProgressLine } from './terminal/progress-line.ts';

/** Tells whoever started Beckon where it is and how its models are loading, until the returned function is called. */
function narrate(app: App, line: ProgressLine, voice: boolean): () => void {
  const { owner: url, public: publicUrl } = app.urls;
  if (publicUrl) console.log(`Signals and visitors reach it at ${publicUrl}`);
  if (url) console.log(`Beckon is at ${url}  (Ctrl-C stops it)`);
  const yumii = app.status().first_run && findYumii();
  if (yumii)
    console.log(`Found Yumii's files in ${yumii}. "beckon import yumii" brings over its settings, chats and facts.`);

  let wasReady = false;
  const progress = setInterval(() => {
    const { models } = app.status();
    if (!models.ready && !models.error) line.show(models);
    if (models.ready && !wasReady) {
      line.clear();
      console.log(url && voice ? 'Ready. Say something.' : 'Ready.');
    }
    wasReady = models.ready;
  }, 200);
  return () => {
    clearInterval(progress);
    line.clear();
  };
}

export async function serve(options: { open: boolean; voice: boolean; publicOnly?: boolean }): Promise<void> {
  // On a machine with memory to spare, V8 would let garbage grow to four times the live heap.
  setFlagsFromString('--heap-growing-percent=50');
  const { home, logTo } = readEnvironment(process.env);
  const line = createProgressLine(process.stdout);
  const app = await startApp({
    env: process.env,
    voice: options.voice,
    publicOnly: options.publicOnly === true,
    tell(message) {
      line.clear();
      console.error(message);
    },
  });
  const removeAddresses = leaveAddresses(home, app.urls);
  // A service's standard output holds JSON lines and nothing else.
  const stopNarrating = logTo === 'stdout' ? undefined : narrate(app, line, options.voice);

  let stopping = false;
  async function stop(exitCode: number): Promise<void> {
    // A launcher passes Ctrl-C on as well, so one key press can arrive twice.
    if (stopping) return;
    stopping = true;
    stopNarrating?.();
    app.log.info('Beckon is stopping.');
    setTimeout(() => process.exit(1), app.stopWithinMs).unref();
    removeAddresses();
    await app.stop();
    process.exit(exitCode);
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK']) process.on(signal, () => stop(0));
  // Node ignores this signal, but a library's exit hook would end the process on it. The write fails like one to a full disk.
  process.on('SIGXFSZ', () => {});
  process.on('unhandledRejection', (error) => app.log.error({ err: error }, `Unexpected fault: ${error}`));
  process.on('uncaughtException', (error) => {
    app.log.error({ err: error }, `Beckon is stopping after an unexpected fault: ${error}`);
    void stop(1);
  });
  void app.ousted.then((error) => {
    app.log.error(error.message);
    return stop(1);
  });
  // A closed terminal or pipe is no reason to stop serving.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const url = app.urls.owner;
  if (url && options.open && process.stdout.isTTY && hasDesktop(process.env)) {
    const { default: open } = await import('open');
    await open(url).catch(() => console.log('No browser could be opened. Open the address yourself.'));
  }
}
