import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command } from 'commander';
import type { OnProgress } from '../db/copy/copy-data.ts';
import { examples, type JsonOption, printableJson, report, sizeText } from './terminal/output.ts';
import { withStages } from './terminal/with-stages.ts';

async function exportTo(write: (pieces: AsyncIterable<string>) => Promise<void>, progress: OnProgress): Promise<void> {
  const { exportHome } = await import('../backup/export-home.ts');
  const home = (await import('./home/open-home.ts')).openHome();
  async function* printable(pieces: AsyncIterable<string>): AsyncIterable<string> {
    for await (const piece of pieces) yield printableJson(piece);
  }
  await exportHome(home.environment, await home.settings(), progress, (pieces) => write(printable(pieces)));
}

async function exportData(place: string | undefined, options: JsonOption & { force?: boolean }): Promise<void> {
  if (place === undefined || place === '-') {
    const { pipeline } = await import('node:stream/promises');
    return withStages((progress) =>
      exportTo(
        (pieces) => pipeline(pieces, process.stdout, { end: false }),
        process.stdout.isTTY ? () => {} : progress,
      ),
    );
  }
  const { writeWhole } = await import('../backup/write-whole.ts');
  const file = resolve(place);
  await withStages((progress) => exportTo((pieces) => writeWhole(file, pieces, { replace: options.force }), progress));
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
