import { fetchApi } from './call-api.ts';

/** Calls the owner listener, and waits for as long as it takes. What it throws has a message fit to show. */
export async function request<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
  return (await fetchApi(path, { method, body })).json();
}
