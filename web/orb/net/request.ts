/** Calls Beckon's API. What it throws has a message fit to show. */
export async function request<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
  const json =
    body === undefined ? {} : { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(path, { method, ...json }).catch(() => {
    throw new Error('Beckon is not answering. Check that it is still running, then try again.');
  });
  const reply = await response.json().catch(() => undefined);
  if (!response.ok) throw new Error(reply?.detail ?? `Beckon answered with status ${response.status}. Try again.`);
  return reply;
}
