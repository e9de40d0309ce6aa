import { Command, Option } from 'commander';
import type { ChatOptions } from './chat/run-chat.ts';
import { examples } from './terminal/output.ts';

export function chatCommand(): Command {
  return new Command('chat')
    .description('talk in text, beside the orb')
    .argument('[text...]', 'one message; "-" or a pipe gives standard input (default: a conversation)')
    .option('-c, --continue', 'go on with the latest chat (default: a new one)')
    .addOption(new Option('--chat <id>', 'go on with this chat').conflicts('continue'))
    .option('-i, --interactive', 'stay for more messages, a line each, even with a first one or a pipe')
    .option('--json', 'print {"session_id", "answer"} for each message')
    .addHelpText(
      'after',
      examples('beckon chat', 'beckon chat -c "And tomorrow?"', 'git diff | beckon chat "Sum this up:" -'),
    )
    .action(async (words: string[], options: ChatOptions) =>
      (await import('./chat/run-chat.ts')).runChat(words, options),
    );
}
