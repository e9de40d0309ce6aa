import { type ComponentType, useSyncExternalStore } from 'react';

/** `path` is like `/bots/:id/knowledge`, and the first that fits wins. A page starts afresh when its path changes. */
export interface PageRoute {
  path: string;
  // biome-ignore lint/suspicious/noExplicitAny: each page names its own parameters, which arrive as string props.
  page: ComponentType<any>;
}

type Query = Record<string, string | undefined>;

/** `path` with those parameters that are not empty. For API calls and pages alike. */
export function withQuery(path: string, query: Query): string {
  const text = String(new URLSearchParams(Object.entries(query).filter((pair): pair is [string, string] => !!pair[1])));
  return text ? `${path}${path.includes('?') ? '&' : '?'}${text}` : path;
}

/** Goes to a page from code. A link is a plain `<a href="#/runs">`. `replace` leaves no step for the back button. */
export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', `#${to}`);
  dispatchEvent(new Event('hashchange'));
}

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

export function useRoute(): { path: string; query: Query } {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const [, path, search] = /^#?([^?]*)\??(.*)$/.exec(hash) ?? [];
  return { path: path || '/', query: Object.fromEntries(new URLSearchParams(search)) };
}

/** A filter that lives in the address, as `#/runs?status=failed`. Changing it returns lists to their first page. */
export function useFilter(name: string): [string, (value: string) => void] {
  const { path, query } = useRoute();
  const set = (value: string): void =>
    navigate(withQuery(path, { ...query, after: undefined, [name]: value }), { replace: true });
  return [query[name] ?? '', set];
}

/** The parameters of `pattern` in `path`, if it fits. They are ids and names, so they are safe in an API's path. */
export function matchPath(pattern: string, path: string): Record<string, string> | undefined {
  const found = new RegExp(`^${pattern.replace(/:(\w+)/g, '(?<$1>[\\w-][\\w.-]*)')}/?$`).exec(path);
  return found ? { ...found.groups } : undefined;
}
