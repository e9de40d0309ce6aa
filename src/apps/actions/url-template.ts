const PLACEHOLDER = /\{([^{}]+)\}/g;
const PARTS = /^(https?:\/\/[^/\\?#{}\s]+)(\/[^?#\\]*)?(?:\?([^#]*))?$/i;

/** An address with `{name}` placeholders, whose values stay text inside their own path segment or query value. */
export interface UrlTemplate {
  origin: string;
  inPath: string[];
  inQuery: string[];
  /** The keys that its own query has, which no argument may repeat. */
  queryKeys: string[];
  /** Leaves out a query pair that has no value. Throws if a value would change which path is called. */
  fill(values: Record<string, unknown>): string;
}

export const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

const namesIn = (text: string): string[] => [...text.matchAll(PLACEHOLDER)].map(([, name]) => name as string);

export function urlTemplate(template: string): UrlTemplate {
  const [, start = '', path = '', query = ''] = PARTS.exec(template) ?? [];
  const origin = URL.parse(start)?.origin;
  const queryKeys = [...new URLSearchParams(query).keys()];
  if (!origin || /[{}]/.test((path + query).replace(PLACEHOLDER, '') + queryKeys.join())) {
    throw new Error(
      'must be like https://host/orders/{id}?q={text}, with placeholders only in the path and query values',
    );
  }

  function fill(values: Record<string, unknown>): string {
    const has = (name: string): boolean => Object.hasOwn(values, name) && values[name] != null;
    const encoded = (text: string): string =>
      text.replace(PLACEHOLDER, (_, name) => encodeURIComponent(asText(values[name]).toWellFormed()));

    const segments = path.split('/').map((segment) => {
      const names = namesIn(segment);
      if (!names.length) return segment;
      if (!names.every((name) => has(name) && values[name] !== '')) throw new Error(`${names} must not be empty.`);
      // Some servers decode slashes before they resolve dots, so dots between encoded slashes count too.
      if (/(^|%2F|%5C)(\.|%2E){1,2}($|%2F|%5C|%3B)/i.test(encoded(segment))) {
        throw new Error(`${names} must be a plain value, not a relative path.`);
      }
      return encoded(segment);
    });
    const pairs = query.split('&').filter((pair) => pair && namesIn(pair).every(has));
    return `${origin}${segments.join('/')}${pairs.length ? '?' : ''}${pairs.map(encoded).join('&')}`;
  }

  return { origin, inPath: namesIn(path), inQuery: namesIn(query), queryKeys, fill };
}
