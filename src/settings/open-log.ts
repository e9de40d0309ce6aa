import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Logger, multistream, pino, stdTimeFunctions } from 'pino';

const MAX_LOG_BYTES = 10 * 1024 * 1024;

/** JSON lines in `logs/beckon.log`, with one older file kept. Warnings and errors also reach `tell`, as sentences. */
export function openLog(home: string, level: string, tell: (message: string) => void): Logger {
  mkdirSync(join(home, 'logs'), { recursive: true, mode: 0o700 });
  const path = join(home, 'logs', 'beckon.log');

  function append(line: string): void {
    try {
      appendFileSync(path, line, { mode: 0o600 });
      if (statSync(path).size > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
    } catch {
      // A full disk must not turn every logged fault into a second one.
    }
  }

  return pino(
    {
      level,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      // An HTTP client's error carries its request, with keys and private text.
      serializers: { err: (error: Error) => ({ type: error?.name, message: error?.message, stack: error?.stack }) },
    },
    multistream([
      { level: 'debug', stream: { write: append } },
      { level: 'warn', stream: { write: (line: string) => tell(JSON.parse(line).msg) } },
    ]),
  );
}
