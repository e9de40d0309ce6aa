/** Like `request`, for the two calls that send or answer with sound rather than JSON. */
export async function postForAudio(path: string, body: Blob, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(path, { method: 'POST', body, signal });
  if (response.ok) return response;
  const reply = await response.json().catch(() => undefined);
  throw new Error(reply?.detail ?? `Beckon answered with status ${response.status}. Try again.`);
}
