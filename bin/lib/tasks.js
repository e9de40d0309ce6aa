import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, root } from './run.js';
import { runTests } from './run-tests.js';
import { ON_STDERR, runTool } from './run-tool.js';
import { installDependencies, setUp } from './set-up.js';

/** What the scripts in package.json do. */
export const tasks = {
  async test(args) {
    await setUp();
    if (!(await runTests(args))) process.exitCode = 1;
  },

  async bench() {
    await setUp();
    await import('../../bench/main.ts');
  },

  async talk() {
    // File names are meant from where npm was called.
    process.chdir(process.env.INIT_CWD ?? '.');
    await import('../../examples/talk.ts');
  },

  async check() {
    await installDependencies();
    const results = [
      await runTool('@biomejs/biome', ['check', '--error-on-warnings', '.']),
      await runTool('typescript', ['-p', 'tsconfig.json']),
      await runTool('typescript', ['-p', 'web/tsconfig.json']),
    ];
    if (results.includes(false)) process.exitCode = 1;
  },

  async build() {
    await setUp();
    const dist = join(root, 'dist');
    for (const name of readdirSync(dist)) {
      if (name !== 'web' && name !== 'web.sha256') rmSync(join(dist, name), { recursive: true });
    }
    if (!(await runTool('typescript', ['-p', 'tsconfig.build.json'], { stdio: ON_STDERR }))) {
      throw new Failure('Could not compile the source. The reason is above.');
    }
  },
};
