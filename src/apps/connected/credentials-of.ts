import { loginOf } from '../login-of.ts';
import type { McpEntry } from './mcp-entry.ts';

const SECRET_NAME = /key|token|secret|passw|auth(?!or(?!iz))|credential|cookie|(^|[_-])(pass|pwd|pat)$/i;
const LOOKS_RANDOM = /^(?=.*\d)(?=.*[a-z])[\w+=-]{20,}$/i;

/**
 * The values in a server's entry that are credentials, by their name or their look. The rest, such as a folder or an
 * account's name, belong in its tools' results.
 */
export function credentialsOf(entry: McpEntry): string[] {
  const named = (): [name: string, value: string][] => {
    if ('url' in entry) {
      const { searchParams, pathname } = new URL(entry.url);
      const parts = [entry.url, ...pathname.split('/')].map((part): [string, string] => ['', part]);
      return [...Object.entries(entry.headers ?? {}), ...searchParams, ...parts];
    }
    const flags = entry.args.map((arg, index): [string, string] => {
      const [, name, value = arg] = /^(--?[\w-]+)=(.*)$/s.exec(arg) ?? [];
      return [name ?? /^--?[\w-]+$/.exec(entry.args[index - 1] ?? '')?.[0] ?? '', value];
    });
    return [...Object.entries(entry.env), ...flags];
  };
  return named().flatMap(([name, value]) => {
    const url = URL.parse(value);
    if (url?.password) return [url.password, loginOf(url)?.pass ?? ''];
    return (SECRET_NAME.test(name) && !/^(true|false|none)$/i.test(value)) || LOOKS_RANDOM.test(value) ? [value] : [];
  });
}
