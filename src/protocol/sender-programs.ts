import { SIGNING, type Signing } from './signing.ts';
import type { Trigger } from './triggers.ts';

interface Signal extends Omit<Signing, 'headers'> {
  url: string;
  body: string;
  headers: [name: string, value: string][];
  needs(variable: 'now' | 'event'): boolean;
}
type Lines = (string | false)[];

/** A string in both Python and JavaScript. */
const literal = JSON.stringify;
const shellWord = (text: string): string => `'${text.split("'").join(`'"'"'`)}'`;
const withDollars = (template: string): string => template.replaceAll('{', '${');

function shell({ url, body, prefix, headers, base64, needs }: Signal): Lines {
  const signed = `printf '%s' "${withDollars(prefix)}$body" | openssl dgst -sha256`;
  return [
    `body=${shellWord(body)}`,
    needs('now') && 'now=$(date +%s)',
    needs('event') && 'event=$(openssl rand -hex 16)',
    !!base64 &&
      `key=$(printf '%s' "\${TRIGGER_SECRET#whsec_}" | openssl base64 -d -A | od -An -v -tx1 | tr -dc 0-9a-f)`,
    base64
      ? `signature=$(${signed} -mac HMAC -macopt "hexkey:$key" -binary | openssl base64)`
      : `signature=$(${signed} -hmac "$TRIGGER_SECRET" | sed 's/.* //')`,
    `curl -sS ${shellWord(url)} \\`,
    ...headers.map(([name, value]) => `  -H "${name}: ${withDollars(value)}" \\`),
    '  --data-raw "$body"',
  ];
}

function python({ url, body, prefix, headers, base64, needs }: Signal): Lines {
  const filled = (template: string): string => `${template.includes('{') ? 'f' : ''}"${template}"`;
  const modules = [
    base64 && 'base64',
    'hmac',
    'os',
    needs('now') && 'time',
    'urllib.request',
    needs('event') && 'uuid',
  ];
  const mac = `hmac.new(key, ${prefix && `${filled(prefix)}.encode() + `}body, "sha256")`;
  return [
    `import ${modules.filter(Boolean).join(', ')}\n`,
    `body = ${literal(body)}.encode()`,
    needs('now') && 'now = int(time.time())',
    needs('event') && 'event = uuid.uuid4()',
    base64
      ? 'key = base64.b64decode(os.environ["TRIGGER_SECRET"].removeprefix("whsec_") + "==")'
      : 'key = os.environ["TRIGGER_SECRET"].encode()',
    `signature = ${base64 ? `base64.b64encode(${mac}.digest()).decode()` : `${mac}.hexdigest()`}\n`,
    `request = urllib.request.Request(${literal(url)}, body, {`,
    ...headers.map(([name, value]) => `    "${name}": ${filled(value)},`),
    '})',
    'print(urllib.request.urlopen(request).read().decode())',
  ];
}

function javascript({ url, body, prefix, headers, base64, needs }: Signal): Lines {
  const filled = (template: string): string =>
    template.includes('{') ? `\`${withDollars(template)}\`` : `"${template}"`;
  const secret = 'process.env.TRIGGER_SECRET';
  return [
    'import { createHmac } from "node:crypto";\n',
    `const body = ${literal(body)};`,
    needs('now') && 'const now = Math.floor(Date.now() / 1000);',
    needs('event') && 'const event = crypto.randomUUID();',
    `const key = ${base64 ? `Buffer.from(${secret}.replace("whsec_", ""), "base64")` : secret};`,
    `const signature = createHmac("sha256", key).update(${prefix && `${filled(prefix)} + `}body).digest("${base64 ? 'base64' : 'hex'}");\n`,
    `const response = await fetch(${literal(url)}, {`,
    '  method: "POST",\n  headers: {',
    ...headers.map(([name, value]) => `    "${name}": ${filled(value)},`),
    '  },\n  body,\n});',
    'console.log(await response.text());',
  ];
}

/** Programs that send `body` as one signal, by language. Each reads the secret from `TRIGGER_SECRET`. */
export function senderPrograms(
  { url, signature_scheme, dedupe_header }: Pick<Trigger, 'url' | 'signature_scheme' | 'dedupe_header'>,
  body: string,
): Record<string, string> {
  const scheme = SIGNING[signature_scheme];
  const headers = Object.entries({ 'Content-Type': 'application/json', ...scheme.headers });
  if (dedupe_header && !headers.some(([name]) => name.toLowerCase() === dedupe_header.toLowerCase())) {
    headers.push([dedupe_header, '{event}']);
  }
  const needs = (variable: string): boolean => headers.some(([, value]) => value.includes(`{${variable}}`));
  const written = (write: (signal: Signal) => Lines): string =>
    write({ ...scheme, url, body, headers, needs })
      .filter(Boolean)
      .join('\n');
  return { curl: written(shell), Python: written(python), JavaScript: written(javascript) };
}

/** Commands for a POSIX shell that send a sample signal, with the secret filled in. */
export const curlExample = (trigger: Parameters<typeof senderPrograms>[0], secret: string): string =>
  `TRIGGER_SECRET=${shellWord(secret)}\n${senderPrograms(trigger, '{"order_id":4417,"status":"delayed"}').curl}`;
