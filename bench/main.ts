// `npm run bench -- NAME [flags]` runs bench/NAME.bench.ts, which reads the flags itself. The name defaults to race.
import { readdirSync } from 'node:fs';
import { constants } from 'node:os';

const names = readdirSync(import.meta.dirname).flatMap((file) => file.match(/^(.+)\.bench\.ts$/)?.[1] ?? []);
const [name = 'race'] = process.argv[2]?.startsWith('-') ? [] : process.argv.splice(2, 1);

// Exit handlers stop what a benchmark has started.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

try {
  if (!names.includes(name)) throw new Error(`Name a benchmark: npm run bench -- ${names.join('|')}`);
  await import(`./${name}.bench.ts`);
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
