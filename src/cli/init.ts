import { Command, Option } from 'commander';
import { examples } from './terminal/output.ts';

export interface InitOptions {
  provider?: string;
  model?: string;
  baseUrl?: string;
  keyFile?: string;
  check: boolean;
  /** Ask nothing, even on a terminal. */
  yes?: boolean;
  server?: boolean;
  url?: string;
  port?: string;
  publicPort?: string;
  voice?: boolean;
  install?: boolean;
}

export function initCommand(): Command {
  const ofServer = (flags: string, help: string): Option =>
    new Option(flags, help).implies({ server: true }).helpGroup('For a server:');
  return new Command('init')
    .description('choose a model and check it; with --server, set up a service too')
    .option('--provider <name>', 'Local, Ollama, Groq, OpenAI, Anthropic or Custom')
    .option('--model <name>', "the provider's model")
    .option('--base-url <url>', 'the address of an Ollama or Custom server')
    .option('--key-file <file>', 'a file that holds the provider\'s key, or "-" for standard input')
    .option('--no-check', 'save the model without calling it')
    .option('-y, --yes', 'ask nothing, and keep whatever no option changes')
    .addOption(ofServer('--server', 'also write a systemd unit and proxy files, and make a first key'))
    .addOption(ofServer('--url <address>', 'the public address, such as https://beckon.example'))
    .addOption(ofServer('--port <port>', 'the owner port'))
    .addOption(ofServer('--public-port <port>', 'the port that the proxy passes requests to'))
    .addOption(ofServer('--voice', 'load the speech models too'))
    .addOption(ofServer('--no-voice', 'do not load them (the default)'))
    .addOption(ofServer('--install', 'install the unit and start it; nothing else changes anything outside the home'))
    .addHelpText(
      'after',
      examples(
        'beckon init',
        'beckon init --server',
        'pass groq | beckon init --provider Groq --key-file - --url beckon.example --install',
      ),
    )
    .action(async (options: InitOptions) => (await import('./init/run-init.ts')).runInit(options));
}
