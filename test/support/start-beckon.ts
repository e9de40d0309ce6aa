import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { modelsDir } from './folders.ts';
import { databaseOf, dropDatabaseOf } from './postgres.ts';

const command = fileURLToPath(new URL('../../bin/beckon.js', import.meta.url));

/** Runs the real command with `user` as the user's folder, and `user/.beckon` as its home and its own database. */
export function spawnBeckon(user, args, env = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(BECKON|YUMII)_/.test(name));
  const child = spawn(process.execPath, [command, ...args], {
    env: {
      ...Object.fromEntries(inherited),
      HOME: user,
      USERPROFILE: user,
      BECKON_MODELS_DIR: modelsDir,
      BECKON_PORT: '0',
      BECKON_PUBLIC_PORT: '0',
      BECKON_DRAIN_SECONDS: '0',
      BECKON_DATABASE_URL: 'BECKON_DATABASE_URL' in env ? undefined : databaseOf(user),
      ...env,
    },
  });
  const run = { child, output: '', exited: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      run.output += text;
    });
  }
  return run;
}

/** A JSON client: `await api('PUT', '/api/settings', body)` gives `{ status, headers, body }`. */
export const apiAt =
  (url, fixedHeaders = {}) =>
  async (method, path, body = undefined, headers = {}) => {
    const response = await fetch(url + path, {
      method,
      headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...fixedHeaders, ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text && response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  };

/**
 * Starts Beckon and waits until its models are ready. The caller must `close()` it.
 * Pass `user` to start again on an earlier one's files, or `beside` for another node on its database, with its settings.
 */
export async function startBeckon({
  voice = false,
  env = {},
  user = undefined,
  waitForModels = true,
  publicOnly = false,
  beside = undefined,
} = {}) {
  const folder = user ?? mkdtempSync(join(tmpdir(), 'beckon-'));
  const home = join(folder, '.beckon');
  for (const file of beside ? ['config.json', 'auth.json'] : []) {
    if (existsSync(join(beside.home, file))) cpSync(join(beside.home, file), join(home, file));
  }
  const databaseUrl = env.BECKON_DATABASE_URL ?? beside?.databaseUrl ?? databaseOf(folder);
  const flags = ['--no-open', ...(voice ? [] : ['--no-voice']), ...(publicOnly ? ['--public-only'] : [])];
  const run = spawnBeckon(folder, flags, { ...env, BECKON_DATABASE_URL: databaseUrl });
  const stop = (signal = 'SIGTERM') => {
    run.child.kill(signal);
    return run.exited;
  };
  async function close() {
    await stop();
    if (user) return;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    dropDatabaseOf(folder);
  }

  let url;
  let asked = 0;
  const publicUrl = () => run.output.match(/reach it at (\S+)/)?.[1];
  while (!(publicOnly && publicUrl())) {
    url ??= run.output.match(/Beckon is at (\S+)/)?.[1];
    const models = url && (await apiAt(url)('GET', '/api/status')).body.models;
    if (models && (models.ready || !waitForModels)) break;
    if (run.child.exitCode !== null || models?.error) {
      await close();
      throw new Error(`Beckon did not start: ${models?.error ?? ''}\n${run.output}`);
    }
    // A first download takes a minute, and asking all the while would take the cores from it.
    await setTimeout(url ? Math.min(500, 25 * ++asked) : 25);
  }
  const api = apiAt(url);
  return {
    url,
    publicUrl: publicUrl(),
    user: folder,
    home,
    /** Undefined on SQLite. */
    databaseUrl,
    pid: run.child.pid,
    output: () => run.output,
    api,
    /** The body of a GET. */
    get: async (path) => (await api('GET', path)).body,
    stop,
    close,
  };
}

/** One that is closed when the current test ends. */
export async function beckonForTest(options) {
  const beckon = await startBeckon(options);
  onTestFinished(beckon.close);
  return beckon;
}
