import { Command } from 'commander';
import { ExitError } from './exit-error.ts';
import { textOf } from './terminal/input.ts';
import { examples, type JsonOption, report } from './terminal/output.ts';

async function say(words: string[], options: JsonOption & { out?: string }): Promise<void> {
  const { out } = options;
  if (out === '-' && (options.json || process.stdout.isTTY)) {
    throw new ExitError('usage', '"--out -" writes sound to standard output. Pipe it to a player, without --json.');
  }
  const text = await textOf(words);
  if (out === undefined) {
    const { throughOrb } = await import('./home/through-orb.ts');
    return report(options, await throughOrb((server) => server.say(text)));
  }
  const { recordSpeech } = await import('./speech/record-speech.ts');
  const duration_ms = await recordSpeech(text, out);
  if (out !== '-') report(options, { file: out, duration_ms }, `Wrote ${(duration_ms / 1000).toFixed(1)} s to ${out}`);
}

export function sayCommand(): Command {
  return new Command('say')
    .description('speak through the open orb, or into a WAV file')
    .argument('[text...]', 'the words; "-" or a pipe gives standard input')
    .option('-o, --out <file>', 'write a WAV file, or "-" for standard output; needs no server')
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      examples('make && beckon say "The build is done."', 'beckon say --out chapter.wav < chapter.txt'),
    )
    .action(say);
}
