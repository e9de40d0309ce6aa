import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { build, defineConfig, type Plugin, type Rolldown } from 'vite';
import writeFileAtomic from 'write-file-atomic';

type Files = Map<string, Buffer>;

const root = import.meta.dirname;
const outDir = join(root, '../dist/web');
const KEEP_REPLACED_MS = 10 * 60_000;

/** The pages take only types and constants from the protocol. This lets its unused schemas go, and zod with them. */
const pureProtocol: Plugin = {
  name: 'pure-protocol',
  enforce: 'post',
  transform: {
    filter: { id: /src[\\/]protocol[\\/]/ },
    handler(code) {
      const values = this.parse(code)
        .body.map((node) => (node.type === 'ExportNamedDeclaration' ? node.declaration : node))
        .flatMap((node) => (node?.type === 'VariableDeclaration' ? node.declarations : []))
        .flatMap(({ init }) => init ?? []);
      return values.reduceRight(
        (text, { start, end }) =>
          `${text.slice(0, start)}/* @__PURE__ */ (() => (${text.slice(start, end)}))()${text.slice(end)}`,
        code,
      );
    },
  },
};

/** What every page has at the start of its head and body. It comes first, so that the icon's address is resolved. */
const sharedMarkup: Plugin = {
  name: 'shared-markup',
  transformIndexHtml: {
    order: 'pre',
    handler: (html) =>
      html
        .replace('<head>', `<head>\n${readFileSync(join(root, 'theme/head.html'), 'utf8')}`)
        .replace('<body>', '<body><noscript>Beckon needs JavaScript. Allow it for this page, then reload.</noscript>'),
  },
};

const filesOf = (output: (Rolldown.OutputChunk | Rolldown.OutputAsset)[]): Files =>
  new Map(output.map((file) => [file.fileName, Buffer.from(file.type === 'chunk' ? file.code : file.source)]));

/** A build of its own, since it must be one classic script that shares no chunk with the pages. */
async function buildWidget(): Promise<Files> {
  const { output } = (await build({
    configFile: false,
    root,
    logLevel: 'warn',
    plugins: [pureProtocol],
    build: {
      write: false,
      modulePreload: false,
      rolldownOptions: {
        input: join(root, 'widget/main.ts'),
        output: { format: 'iife', entryFileNames: 'widget.js' },
      },
    },
  })) as Rolldown.RolldownOutput;
  return filesOf(output);
}

/** A page and all that it names, directly or not. */
function neededBy(page: string, files: Files): Files {
  const needed = new Map([...files].filter(([name]) => name === page));
  for (const content of needed.values()) {
    for (const [name, other] of files) {
      if (name.startsWith('assets/') && content.includes(name.slice('assets/'.length))) needed.set(name, other);
    }
  }
  return needed;
}

/** The public listener serves `public/` and nothing else. */
function addPublic(files: Files, open: Files): void {
  for (const [name, content] of open) {
    files.set(`public/${name}`, content);
    if (!/\.(js|css)$/.test(name)) continue;
    files.set(`public/${name}.gz`, gzipSync(content, { level: 9 }));
    files.set(`public/${name}.br`, brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }));
  }
}

/**
 * A running Beckon may be serving the folder. So each file is swapped in whole, a page only after its assets,
 * and the last build's assets stay for the pages that are still loading them.
 */
function replaceFiles(files: Files): void {
  const lastBuilt = statSync(join(outDir, 'index.html'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const isPage = ([name]: [string, Buffer]): number => Number(name.endsWith('.html'));
  for (const [name, content] of [...files].sort((a, b) => isPage(a) - isPage(b))) {
    mkdirSync(dirname(join(outDir, name)), { recursive: true });
    writeFileAtomic.sync(join(outDir, name), content, { fsync: false });
  }
  for (const entry of readdirSync(outDir, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && statSync(path).mtimeMs < Math.min(lastBuilt, Date.now()) - KEEP_REPLACED_MS) rmSync(path);
  }
}

const publish: Plugin = {
  name: 'publish',
  enforce: 'post',
  generateBundle: {
    order: 'post',
    async handler(_options, bundle) {
      const files = filesOf(Object.values(bundle));
      addPublic(files, new Map([...neededBy('inbox.html', files), ...(await buildWidget())]));
      replaceFiles(files);
    },
  },
};

export default defineConfig({
  root,
  plugins: [sharedMarkup, pureProtocol, publish],
  build: {
    write: false,
    // The pages' content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      // The icons are marked "use client", which means nothing outside a server-rendered app.
      checks: { moduleLevelDirective: false },
      input: readdirSync(root)
        .filter((name) => name.endsWith('.html'))
        .map((name) => join(root, name)),
    },
  },
});
