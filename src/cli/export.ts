import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command } from 'commander';
import type { OnProgress } from '../backup/archive.ts';
import { examples, type JsonOption, printableJson, report, sizeText } from './terminal/output.ts';
import { withStages } from './terminal/with-stages.ts';

async function* pieces(progress: OnProgress): AsyncIterable<string> {
  const { exportHome } = await import('../backup/export-home.ts');
  const home = (await import('./home/open-home.ts')).openHome();
  for await (const piece of exportHome(home.environment.home, await home.settings(), progress))
    yield printableJson(piece);
}

async function exportData(place: string | undefined, options: JsonOption & { force?: boolean }): Promise<void> {
  if (place === undefined || place === '-') {
    const { pipeline } = await import('node:stream/promises');
    return withStages((progress) =>
      pipeline(pieces(process.stdout.isTTY ? () => {} : progress), process.stdout, { end: false }),
    );
  }
  const { writeWhole } = await import('../backup/write-whole.ts');
  const file = resolve(place);
  await withStages((progress) => writeWhole(file, pieces(progress), { replace: options.force }));
  const { size: bytes } = statSync(file);
  report(options, { file, bytes }, `Saved ${file} (${sizeText(bytes)}).`);
}

export function exportCommand(): Command {
  return new Command('export')
    .description('write your data as readable JSON, with no secret in it')
    .argument('[file]', 'default: standard output')
    .option('--force', 'replace a file of that name')
    .option('--json', 'with a file, print {"file", "bytes"}')
    .addHelpText('after', examples('beckon export mine.json', `beckon export | jq -r '.facts[].fact'`))
    .action(exportData);
}
