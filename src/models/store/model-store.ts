import { existsSync } from 'node:fs';
import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Logger } from 'pino';
import { type Activity, createActivityBoard, type ReportProgress } from './activity.ts';
import { buildFolder } from './build-folder.ts';
import { diskAdvice } from './disk-advice.ts';
import { download, type Patience } from './download.ts';
import { readEngineRecipe } from './engine-recipe.ts';
import { createHub, type HubFile, ModelUnavailable } from './hub.ts';
import { installEngine } from './install-engine.ts';
import { withLock } from './with-lock.ts';

export { type HubFile, ModelUnavailable };

export interface ModelStore {
  /** The file's path, `<dir>/<repo>/<path>`. Whatever is there is used as it is; otherwise it is downloaded. */
  file(file: HubFile, label: string): Promise<string>;
  /** A folder that is built once, whole or not at all. `build` is not called when it exists. */
  derive(name: string, label: string, build: (folder: string) => Promise<void>): Promise<string>;
  /** Whether a derived folder or a file is on disk already. */
  has(nameOrFile: string | HubFile): boolean;
  /** Frees a downloaded file once it is converted. A file that the user placed stays. */
  discard(file: HubFile): Promise<void>;
  /**
   * Installs `engines/<name>/` and gives the folder that holds its `node_modules`.
   *
   * An engine is a `package.json` and a `lock.json`: the renamed result of
   * `npm install --package-lock-only --omit-lockfile-registry-resolved`. The `beckon` field of its package.json
   * (see engine-recipe.ts) leaves out what this machine does not need, for example
   * `{"omit": ["@node-llama-cpp/*"], "keep": {"darwin-arm64": ["@node-llama-cpp/mac-arm64-metal"]}}`.
   */
  engine(name: string): Promise<string>;
  /** All work under way, summed. */
  activity(): Activity | undefined;
  /** Aborts downloads and installs. What can be resumed is kept. */
  close(): void;
}

export interface ModelStoreSetup {
  dir: string;
  log: Logger;
  env?: NodeJS.ProcessEnv;
  patience?: Patience;
  /** Where engines are described, if not in the package's own `engines/`. */
  recipesDir?: string;
}

export function createModelStore({
  dir,
  log,
  env = process.env,
  patience = { stallMs: 60_000, retryMs: [500, 2000, 5000] },
  recipesDir = fileURLToPath(new URL('../../../engines', import.meta.url)),
}: ModelStoreSetup): ModelStore {
  const hub = createHub(env);
  const board = createActivityBoard();
  const closing = new AbortController();
  const { signal } = closing;
  const pending = new Map<string, Promise<void>>();

  function inside(...parts: string[]): string {
    const segments = parts.flatMap((part) => part.split('/'));
    if (segments.some((segment) => /^\.*$|[\\:]/.test(segment))) {
      throw new Error(`"${parts.join('/')}" is not the name of a model file.`);
    }
    return resolve(dir, ...segments);
  }
  const locate = (item: string | HubFile): string =>
    typeof item === 'string' ? inside('derived', item) : inside(item.repo, item.path);

  /** Makes `target` unless it exists, once however many callers and processes ask. */
  async function provide(
    target: string,
    verb: string,
    label: string,
    make: (report: ReportProgress) => Promise<void>,
  ): Promise<string> {
    if (!pending.has(target) && !existsSync(target)) {
      const job = board
        .track(verb, label, (report) =>
          withLock(target, signal, async () => {
            if (existsSync(target)) return;
            log.info({ target }, `${verb} ${label}`);
            await make(report);
          }),
        )
        .catch((cause) => {
          const advice = diskAdvice(cause);
          throw advice
            ? new Error(`Could not store ${label}: ${cause.message}. ${advice} in ${dir}.`, { cause })
            : cause;
        })
        .finally(() => pending.delete(target));
      pending.set(target, job);
    }
    await pending.get(target);
    return target;
  }

  function explain(cause: Error, failure: string, advice: string): never {
    signal.throwIfAborted();
    if (diskAdvice(cause)) throw cause;
    // `fetch` says only "fetch failed"; the reason is its cause.
    const inner = cause instanceof TypeError ? (cause.cause as NodeJS.ErrnoException | undefined) : undefined;
    const Failure = cause instanceof ModelUnavailable ? ModelUnavailable : Error;
    throw new Failure(`${failure}: ${inner?.message || inner?.code || cause.message}. ${advice}`, { cause });
  }

  return {
    async file(file, label) {
      const target = locate(file);
      return provide(target, 'Downloading', label, async (report) => {
        await download({ hub, file, target, patience, signal, report }).catch((cause) => {
          const first =
            cause instanceof ModelUnavailable ? 'Set HF_TOKEN if it needs one' : 'Check the network and retry';
          explain(cause, `Could not download ${label}`, `${first}, or save ${hub.url(file)} as ${target}.`);
        });
        await writeFile(receiptOf(target), await fingerprint(target));
      });
    },
    async derive(name, label, build) {
      const target = locate(name);
      return provide(target, 'Preparing', label, () => buildFolder(target, build));
    },
    has: (item) => existsSync(locate(item)),
    async discard(file) {
      const target = locate(file);
      const ours = await Promise.all([readFile(receiptOf(target), 'utf8'), fingerprint(target)]).then(
        ([recorded, found]) => recorded === found,
        () => false,
      );
      if (ours) await Promise.all([target, receiptOf(target)].map((path) => rm(path, { force: true })));
    },
    async engine(name) {
      const recipe = readEngineRecipe(join(recipesDir, name));
      const label = recipe.manifest.beckon?.label ?? `the ${name} engine`;
      const target = inside('engines', `${name}-${recipe.hash}`);
      return provide(target, 'Installing', label, () =>
        buildFolder(target, (folder) => installEngine(recipe, folder, { ...process.env, ...env }, signal)).catch(
          (cause) => explain(cause, `Could not install ${label}`, 'Check that npm can reach its registry, and retry.'),
        ),
      );
    },
    activity: board.summary,
    close: () => closing.abort(),
  };
}

/** Tells a download from a file that the user put in its place. */
const receiptOf = (target: string): string => `${target}.downloaded`;

async function fingerprint(path: string): Promise<string> {
  const { size, mtimeMs } = await stat(path);
  return `${size} ${mtimeMs}`;
}
