import { appendFileSync, mkdirSync, renameSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { type Logger, multistream, pino, type StreamEntry, stdTimeFunctions } from 'pino';

const MAX_LOG_BYTES = 10 * 1024 * 1024;
const MAX_UNREAD_BYTES = 1024 * 1024;

function rotate(path: string): void {
  try {
    renameSync(path, `${path}.1`);
  } catch {
    // Windows renames nothing over a file that a viewer holds open, and the log must not grow meanwhile.
    truncateSync(path);
  }
}

function fileStreams(home: string, tell: (message: string) => void): StreamEntry[] {
  mkdirSync(join(home, 'logs'), { recursive: true, mode: 0o700 });
  const path = join(home, 'logs', 'beckon.log');

  function append(line: string): void {
    try {
      appendFileSync(path, line, { mode: 0o600 });
      if (statSync(path).size > MAX_LOG_BYTES) rotate(path);
    } catch {
      // A full disk must not turn every logged fault into a second one.
    }
  }
  return [
    { level: 'debug', stream: { write: append } },
    { level: 'warn', stream: { write: (line: string) => tell(JSON.parse(line).msg) } },
  ];
}

/** A collector that has stopped reading loses lines, which would otherwise pile up in memory. */
function writeOut(line: string): void {
  if (process.stdout.writableLength < MAX_UNREAD_BYTES) process.stdout.write(line);
}

/**
 * JSON lines in `logs/beckon.log`, with one older file kept; warnings and errors also reach `tell`, as sentences.
 * A service's go to standard output alone.
 */
export function openLog(home: string, level: string, tell: (message: string) => void, to: 'file' | 'stdout'): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // An HTTP client's error carries its request, with keys and private text.
      serializers: { err: (error: Error) => ({ type: error?.name, message: error?.message, stack: error?.stack }) },
    },
    to === 'stdout' ? { write: writeOut } : multistream(fileStreams(home, tell)),
  );
}
