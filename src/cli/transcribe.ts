import { Command } from 'commander';
import type { Segment } from './speech/transcribe-file.ts';
import { examples, type JsonOption, print, report, tell } from './terminal/output.ts';

function clock(ms: number): string {
  const hours = String(Math.floor(ms / 3_600_000)).padStart(2, '0');
  return hours + new Date(ms).toISOString().slice(13, 21);
}

async function transcribe(file: string, options: JsonOption & { language?: string; times?: boolean }): Promise<void> {
  const { transcribeFile } = await import('./speech/transcribe-file.ts');
  const segments: Segment[] = [];
  for await (const segment of transcribeFile(file, options.language)) {
    segments.push(segment);
    if (!options.json) print(options.times ? `[${clock(segment.start_ms)}] ${segment.text}` : segment.text);
  }
  if (segments.length === 0) tell(`There is no speech in ${file}.`);
  report(options, { text: segments.map(({ text }) => text).join(' '), segments });
}

export function transcribeCommand(): Command {
  return new Command('transcribe')
    .description('write down the words of a recording; needs no server')
    .argument('<file>', 'a WAV file of any length, or with ffmpeg on the PATH any sound or video')
    .option('-l, --language <code>', 'such as en, uk or auto (default: the LANGUAGE setting)')
    .option('-t, --times', 'begin each line with its time')
    .option('--json', 'print {"text", "segments": [{"start_ms", "end_ms", "text"}]}')
    .addHelpText(
      'after',
      examples('beckon transcribe note.wav', 'beckon transcribe --times -l auto talk.m4a > talk.txt'),
    )
    .action(transcribe);
}
