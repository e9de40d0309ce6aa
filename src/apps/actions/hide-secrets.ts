/** Anything shorter is no secret, and hiding it would spoil the reply. */
const SHORTEST = 4;

/** The secret inside a header: `Bearer TOKEN`, `session=TOKEN; …` or Basic's `user:password`. */
function partsOf(value: string): string[] {
  const [, scheme, token = value] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  const login = scheme?.toLowerCase() === 'basic' ? Buffer.from(token, 'base64').toString() : '';
  const cookies = [...value.matchAll(/="?([^\s;,"]{8,})/g)].map(([, cookie]) => cookie as string);
  return [value, token, login, login.slice(login.indexOf(':') + 1), ...cookies];
}

function spellingsOf(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const base64 = Buffer.from(secret).toString('base64').replace(/=+$/, '');
  // However a server escapes punctuation, the runs of letters and digits in between stay as they are.
  const runs = secret.match(/[a-z\d]{12,}|(?=[a-z]*\d)[a-z\d]{8,}/gi) ?? [];
  return [secret, json, json.replaceAll('/', '\\/'), encodeURIComponent(secret), base64, ...runs];
}

/** Takes the values of secret headers out of a reply that echoes them. `cut` says that it may end inside one. */
export function hideSecrets(text: string, values: string[], cut: boolean): string {
  const spellings = values
    .flatMap(partsOf)
    .filter(({ length }) => length >= SHORTEST)
    .flatMap(spellingsOf)
    .sort((a, b) => b.length - a.length);
  const hidden = spellings.reduce((rest, spelling) => rest.replaceAll(spelling, '[hidden]'), text);
  return cut ? hidden.slice(0, Math.max(0, hidden.length - (spellings[0]?.length ?? 0))) : hidden;
}
