import { existsSync, readFileSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import { isTooDeep } from '../protocol/is-too-deep.ts';
import { SetupError } from '../protocol/setup-error.ts';

export type FileContent = Record<string, unknown>;

/**
 * Reads `config.json` or `auth.json` as people edit them: comments, a last comma and keys in any letter case are fine.
 * Errors give a place and never quote the file, which may hold secrets.
 */
export function readSettingsFile(path: string): FileContent {
  const damaged = (why: string): SetupError =>
    new SetupError(`${path} is damaged: ${why}. Beckon has not changed it. Correct it, or move it away.`, 409);
  const text = existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : '';
  if (text.includes('\0')) throw damaged('it is not saved as UTF-8');
  if (isTooDeep(text)) throw damaged('it is nested too deeply');
  const errors: ParseError[] = [];
  const content: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    const fault = printParseErrorCode(errors[0].error).replace(/(?<=.)[A-Z]/g, ' $&');
    throw damaged(`line ${line} is not valid JSON (${fault.toLowerCase()})`);
  }
  if (typeof content !== 'object' || Array.isArray(content)) throw damaged('it must hold one object, {"KEY": "value"}');
  const entries = new Map<string, unknown>();
  for (const [spelling, value] of Object.entries(content as FileContent)) {
    const key = spelling.trim().toUpperCase();
    if (entries.has(key)) throw damaged(`it sets ${key} twice`);
    entries.set(key, value);
  }
  return Object.fromEntries(entries);
}

export function writeSettingsFile(path: string, content: FileContent): void {
  writeFileAtomic.sync(path, `${JSON.stringify(content, null, 2)}\n`, { mode: 0o600 });
}
