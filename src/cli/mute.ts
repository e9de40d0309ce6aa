import { Argument, Command } from 'commander';
import { examples, type JsonOption, report } from './terminal/output.ts';

export function muteCommand(): Command {
  return new Command('mute')
    .description("mute or unmute the open orb's microphone")
    .addArgument(new Argument('[state]', 'it toggles unless you give one').choices(['on', 'off']))
    .option('--json', 'print {"muted"}')
    .addHelpText('after', examples('beckon mute        # bind this to a system shortcut', 'beckon mute off'))
    .action(async (state: string | undefined, options: JsonOption) => {
      const { throughOrb } = await import('./home/through-orb.ts');
      const reply = await throughOrb((server) => server.mute(state ? state === 'on' : undefined));
      report(options, reply, reply.muted ? 'Muted.' : 'Listening.');
    });
}
