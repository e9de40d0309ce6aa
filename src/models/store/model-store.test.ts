import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { pino } from 'pino';
import { describe, expect, onTestFinished, test } from 'vitest';
import { modelsDir, scratchFolder } from '../../../test/support/folders.ts';
import { loadOnnxRuntime } from '../onnx-runtime.ts';
import { createModelStore, ModelUnavailable } from './model-store.ts';

const log = pino({ enabled: false });
const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, i) => (i * 7 + (i >> 9)) % 251));
const sha256 = createHash('sha256').update(bytes).digest('hex');
const model = { repo: 'maker/model', path: 'onnx/weights.bin' };

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A hub that redirects to its storage, as the real one does for large files. Each fault spoils one download. */
async function setUp({ faults = [], answer, stallMs = 60_000, retryMs = [1, 1] } = {}) {
  const seen = { hub: [], storage: [] };
  const storage = await listen((request, response) => {
    seen.storage.push(request.headers);
    const from = Number(request.headers.range?.match(/\d+/)[0] ?? 0);
    const head = () => response.writeHead(from ? 206 : 200, { 'content-length': bytes.length - from });
    const fault = faults.shift();
    if (fault) fault({ response, head, rest: bytes.subarray(from) });
    else head().end(bytes.subarray(from));
  });
  const endpoint = await listen((request, response) => {
    seen.hub.push(request);
    if (answer) return answer(request, response);
    response.writeHead(302, { location: storage, 'x-linked-etag': `"${sha256}"`, 'x-linked-size': bytes.length }).end();
  });
  const dir = scratchFolder();
  const env = { HF_ENDPOINT: `${endpoint}/`, HF_TOKEN: 'hf_secret' };
  const open = () => createModelStore({ dir, log, env, patience: { stallMs, retryMs } });
  return { store: open(), open, dir, seen, target: join(dir, model.repo, model.path) };
}

const cutOff = ({ head, rest, response }) => head().write(rest.subarray(0, 50_000), () => response.socket.end());
const stall = ({ head, rest }) => head().write(rest.subarray(0, 75_000));
const wrongBytes = ({ head, rest }) => head().end(Buffer.alloc(rest.length));
const webPage = ({ response }) => response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Sign in</h1>');
const serverError = ({ response }) => response.writeHead(500).end();
const ignoreRange = ({ response }) => response.end(bytes);
const tooLong = ({ response }) => response.end(Buffer.concat([bytes, bytes]));
const isWhole = (path) => readFileSync(path).equals(bytes);

describe('files', () => {
  test('are downloaded once for all who ask, and then need no network', async () => {
    const { store, open, seen, target } = await setUp();
    expect(store.has(model)).toBe(false);
    const paths = await Promise.all([store, store, open()].map((each) => each.file(model, 'Test')));
    expect(paths).toEqual([target, target, target]);
    expect(isWhole(target)).toBe(true);
    expect(seen.storage).toHaveLength(1);
    seen.hub.length = 0;
    await open().file(model, 'Test');
    expect([seen.hub, store.has(model), store.activity()]).toEqual([[], true, undefined]);
  });

  test('the token and the revision go to the hub, and the token no further', async () => {
    const { store, seen } = await setUp();
    await store.file({ ...model, revision: 'refs/pr/1' }, 'Test');
    expect(seen.hub[0].url).toBe('/maker/model/resolve/refs%2Fpr%2F1/onnx/weights.bin');
    expect(seen.hub[0].headers.authorization).toBe('Bearer hf_secret');
    expect(seen.storage[0].authorization).toBeUndefined();
  });

  test.each([
    ['hello\n', true],
    ['jello\n', false],
  ])("a small file is checked against Git's hash: %j", async (body, good) => {
    const { store } = await setUp({
      answer(request, response) {
        if (request.url !== '/cache') return response.writeHead(307, { location: '/cache' }).end();
        response.writeHead(200, { etag: '"ce013625030ba8dba906f756967f9e9ca394464a"', 'content-length': 6 }).end(body);
      },
    });
    await store.file(model, 'Test').catch(() => {});
    expect(store.has(model)).toBe(good);
  });

  test('a download that keeps being cut off resumes for as long as it gains ground', async () => {
    const { store, seen } = await setUp({ faults: Array(5).fill(cutOff) });
    expect(isWhole(await store.file(model, 'Test'))).toBe(true);
    expect(seen.storage.at(-1).range).toBe('bytes=250000-');
  });

  test.each([
    ['a server that ignores the range', [cutOff, ignoreRange]],
    ['wrong bytes after a resume', [cutOff, wrongBytes]],
    ['a stall', [stall]],
  ])('a download recovers from %s', async (_, faults) => {
    const { store } = await setUp({ faults, stallMs: 2000 });
    expect(isWhole(await store.file(model, 'Test'))).toBe(true);
  });

  test.each([
    ['checksum', wrongBytes, undefined],
    ['checksum', tooLong, undefined],
    ['web page', webPage, 'bytes=50000-'],
    ['answered 500', serverError, 'bytes=50000-'],
  ])('a lasting fault (%s) is explained, and leaves only what can be resumed', async (reason, fault, range) => {
    const { store, seen, target } = await setUp({ faults: [cutOff, fault, fault], retryMs: [1] });
    const error = await store.file(model, 'Test').catch((error) => error);
    expect(error.message).toMatch(new RegExp(`^Could not download Test: .*${reason}.*retry`));
    expect(error).not.toBeInstanceOf(ModelUnavailable);
    expect(existsSync(target)).toBe(false);
    expect(isWhole(await store.file(model, 'Test'))).toBe(true);
    expect(seen.storage.at(-1).range).toBe(range);
  });

  test("a pinned checksum wins over the hub's", async () => {
    const { store } = await setUp();
    await expect(store.file({ ...model, sha256: '0'.repeat(64) }, 'Test')).rejects.toThrow('checksum');
    expect(store.has(model)).toBe(false);
  });

  test.each([401, 403, 404])('%i is final', async (status) => {
    const { store, seen } = await setUp({ answer: (_, response) => response.writeHead(status).end() });
    await expect(store.file(model, 'Test')).rejects.toBeInstanceOf(ModelUnavailable);
    expect(seen.hub).toHaveLength(1);
  });

  test('a file too large for the disk is refused before it is fetched', async () => {
    const answer = (_, response) => response.writeHead(302, { location: '/x', 'x-linked-size': 2 ** 52 }).end();
    const { store, seen } = await setUp({ answer });
    await expect(store.file(model, 'Test')).rejects.toThrow(/needs \d+ MB more. The disk is full/);
    expect(seen.hub).toHaveLength(1);
  });

  test('progress is shown, and closing keeps what has arrived', async () => {
    const { store, open, seen } = await setUp({ faults: [stall] });
    const result = store.derive('small', 'Test', () => store.file(model, 'Test')).catch((error) => error.name);
    await expect.poll(store.activity).toEqual({ stage: 'Downloading Test', progress: 0.25, indeterminate: false });
    store.close();
    expect(await result).toBe('AbortError');
    expect(isWhole(await open().file(model, 'Test'))).toBe(true);
    expect(seen.storage.at(-1).range).toBe('bytes=75000-');
  });

  test("discarding frees a download, but the user's own file is used as it is and stays", async () => {
    const { store, target } = await setUp();
    await store.file(model, 'Test');
    await store.discard(model);
    expect(readdirSync(dirname(target))).toEqual([]);
    writeFileSync(target, 'mine');
    await store.discard(model);
    expect(readFileSync(await store.file({ ...model, sha256 }, 'Test'), 'utf8')).toBe('mine');
  });

  test.each(['../../x', '/x', 'a\\b', 'C:x', ''])('the path %j is refused', async (path) => {
    const { store } = await setUp();
    await expect(store.file({ repo: 'a/b', path }, 'Test')).rejects.toThrow('not the name of a model file');
  });
});

describe('derived folders', () => {
  const build = async (folder) => writeFileSync(join(folder, 'graph'), 'whole');

  test('a failed build leaves nothing, and a finished one is not repeated', async () => {
    const { store, open, dir } = await setUp();
    const failing = (folder) => build(folder).then(() => Promise.reject(new Error('bad weights')));
    await expect(store.derive('small', 'Test', failing)).rejects.toThrow('bad weights');
    expect(readdirSync(join(dir, 'derived'))).toEqual([]);
    const folder = await store.derive('small', 'Test', build);
    expect(await open().derive('small', 'Test', failing)).toBe(folder);
    expect(readdirSync(folder)).toEqual(['graph']);
  });

  test('a process killed while building is taken over from and cleaned up after', async () => {
    const { store, dir } = await setUp();
    const script = `
      import { createModelStore } from ${JSON.stringify(new URL('./model-store.ts', import.meta.url))};
      createModelStore({ dir: process.argv[1], log: console })
        .derive('small', 'Test', async () => process.kill(process.pid, 'SIGKILL'));`;
    await once(spawn(process.execPath, ['--input-type=module', '-e', script, dir], { stdio: 'ignore' }), 'exit');
    expect(readdirSync(join(dir, 'derived'))).toContain('small.lock');
    await store.derive('small', 'Test', build);
    expect(readdirSync(join(dir, 'derived'))).toEqual(['small']);
  });
});

describe('engines', () => {
  const engines = new URL('../../../engines/', import.meta.url);

  test('ONNX Runtime loads, with only the binaries for this machine', async () => {
    const folder = await createModelStore({ dir: modelsDir, log }).engine('onnxruntime');
    expect(loadOnnxRuntime(folder).env.versions.node).toBe('1.23.2');
    const binaries = join(folder, 'node_modules/onnxruntime-node/bin/napi-v6');
    expect(readdirSync(binaries)).toEqual([process.platform]);
    expect(readdirSync(join(binaries, process.platform))).toEqual([process.arch]);
  }, 900_000);

  test.each(readdirSync(engines))('the lock of %s is current, pinned and names no host', (name) => {
    const read = (file) => JSON.parse(readFileSync(new URL(`${name}/${file}`, engines), 'utf8'));
    const { '': own, ...packages } = read('lock.json').packages;
    expect(own.dependencies).toEqual(read('package.json').dependencies);
    expect(Object.values(packages).filter((entry) => entry.resolved || !entry.integrity)).toEqual([]);
  });

  /** An engine of packages from a registry that has none. */
  async function refusedEngine(kind, beckon) {
    const asked = [];
    const registry = await listen((request, response) => {
      asked.push(request.url);
      response.writeHead(404).end();
    });
    const [dir, recipesDir] = [scratchFolder(), scratchFolder()];
    const manifest = { [kind]: { 'build-cpu': '1.0.0', 'build-gpu': '1.0.0' } };
    const entry = { version: '1.0.0', optional: kind === 'optionalDependencies' };
    const packages = { '': manifest, 'node_modules/build-cpu': entry, 'node_modules/build-gpu': entry };
    mkdirSync(join(recipesDir, 'toy'));
    writeFileSync(join(recipesDir, 'toy/package.json'), JSON.stringify({ ...manifest, beckon }));
    writeFileSync(join(recipesDir, 'toy/lock.json'), JSON.stringify({ lockfileVersion: 3, packages }));
    const env = {
      npm_config_registry: registry,
      npm_config_cache: scratchFolder(),
      npm_config_update_notifier: 'false',
    };
    return { dir, asked, installing: createModelStore({ dir, log, recipesDir, env }).engine('toy') };
  }

  test('a failed install says why and leaves nothing', async () => {
    const { dir, installing } = await refusedEngine('dependencies');
    await expect(installing).rejects.toThrow('Could not install the toy engine: npm failed with E404');
    expect(readdirSync(join(dir, 'engines'))).toEqual([]);
  });

  test('omitted builds are never fetched, and the missing one for this machine fails the install', async () => {
    const keep = { [`${process.platform}-${process.arch}`]: ['build-cpu'] };
    const { asked, installing } = await refusedEngine('optionalDependencies', { omit: ['build-*'], keep });
    await expect(installing).rejects.toThrow('build-cpu did not arrive');
    expect(asked.join()).toContain('build-cpu');
    expect(asked.join()).not.toContain('build-gpu');
  });
});
