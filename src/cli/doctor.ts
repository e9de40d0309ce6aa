import { Command } from 'commander';
import type { Check } from './doctor/finding.ts';
import { EXIT } from './exit-error.ts';
import { examples, type JsonOption, print, report } from './terminal/output.ts';

function describe({ name, status, detail, advice }: Check): string {
  const line = `${(status === 'fail' ? 'FAIL' : status).padEnd(5)} ${name.padEnd(13)} ${detail}`;
  return advice ? `${line}\n${' '.repeat(20)}${advice}` : line;
}

async function doctor(options: JsonOption & { offline?: boolean }): Promise<void> {
  const { runChecks } = await import('./doctor/run-checks.ts');
  const checks: Check[] = [];
  for await (const check of runChecks(options.offline === true)) {
    checks.push(check);
    if (!options.json) print(describe(check));
  }
  const ok = checks.every(({ status }) => status !== 'fail');
  report(options, { ok, checks });
  if (!ok) process.exitCode = EXIT.failed;
}

export function doctorCommand(): Command {
  return new Command('doctor')
    .description('check this installation, and say how to mend what is wrong')
    .option('--offline', 'do not try the mind, mail or calendar')
    .option('--json', 'print {"ok", "checks": [{"name", "status", "detail", "advice"}]}')
    .addHelpText('after', examples('beckon doctor', 'beckon doctor --offline --json'))
    .action(doctor);
}
