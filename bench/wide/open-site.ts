import { cpSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Beckon, launchBeckon } from '../launch-beckon.ts';

export interface CallOptions {
  body?: unknown;
  headers?: Record<string, string>;
}

/** A running Beckon under measurement. */
export interface Site extends Beckon {
  home: string;
  publicUrl: string;
  /** What a command needs in its environment to work on this home. */
  env: Record<string, string>;
  /** `route` is like `GET /api/status`. Bytes and text go as they are. An event stream is closed as soon as it is open. */
  // biome-ignore lint/suspicious/noExplicitAny: each route has a reply of its own.
  call(route: string, options?: CallOptions): Promise<any>;
  /** The main thread's longest stall since the last time of asking. */
  stallMs(): Promise<number>;
}

const modelsDir = process.env.BECKON_MODELS_DIR ?? join(homedir(), '.cache', 'beckon-test', 'models');

/** Starts Beckon on a copy of `planted`, with the stand-in model at `mind`, or else the embedded one. */
export async function openSite(planted: string | undefined, mind?: string): Promise<Site> {
  let home = '';
  const settings = {
    BECKON_MODELS_DIR: modelsDir,
    ...(mind && {
      BECKON_LLM_PROVIDER: 'Custom',
      BECKON_CUSTOM_BASE_URL: `${mind}/v1`,
      BECKON_CUSTOM_MODEL: 'instant',
      BECKON_PRIVATE_TARGETS: new URL(mind).host,
    }),
  };
  const NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --import=${new URL('stall-probe.ts', import.meta.url)}`;
  const beckon = await launchBeckon({ ...settings, NODE_OPTIONS }, async (folder) => {
    home = folder;
    if (planted) cpSync(planted, home, { recursive: true });
  });
  const user = dirname(home);
  const probe = `http://127.0.0.1:${readFileSync(join(user, 'stall.port'), 'utf8')}`;
  const { public_url: publicUrl } = await beckon.status();

  async function call(route: string, { body, headers }: CallOptions = {}): Promise<unknown> {
    const [method, path = ''] = route.split(' ');
    const isJson = typeof body === 'object' && !(body instanceof Uint8Array);
    const response = await fetch((/^\/v1\/(?!dashboard)/.test(path) ? publicUrl : beckon.url) + path, {
      method,
      headers: { ...(isJson && { 'content-type': 'application/json' }), ...headers },
      body: isJson ? JSON.stringify(body) : (body as string | undefined),
    });
    if (!response.ok) throw new Error(`${route} answered ${response.status}: ${await response.text()}`);
    const type = response.headers.get('content-type') ?? '';
    if (type.includes('event-stream')) return response.body?.cancel();
    return type.includes('json') ? response.json() : response.arrayBuffer();
  }

  let stopped = false;
  const stallMs = async (): Promise<number> => (stopped ? 0 : Number(await (await fetch(probe)).text()));
  function stop(): Promise<void> {
    stopped = true;
    return beckon.stop();
  }
  return { ...beckon, stop, home, publicUrl, env: { ...settings, HOME: user, USERPROFILE: user }, call, stallMs };
}
