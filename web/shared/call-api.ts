export interface Call {
  method?: string;
  /** Sent as a bearer token. */
  key?: string;
  body?: unknown;
  signal?: AbortSignal;
}

/** `status` is 0 when no answer came. The message is fit to show to an operator. */
export class ApiError extends Error {
  status: number;
  retryAfterMs: number;

  constructor(message: string, response?: Response) {
    super(message);
    this.status = response?.status ?? 0;
    this.retryAfterMs = Number(response?.headers.get('retry-after')) * 1000 || 0;
  }
}

const TIMEOUT_MS = 60_000;

function unanswered(): never {
  throw new ApiError('Beckon is not answering. Check your connection, then try again.');
}

/** Resolves once the headers of a successful reply are in. It throws only `ApiError`. */
export async function fetchApi(url: string, { method, key, body, signal }: Call): Promise<Response> {
  const response = await fetch(url, {
    method,
    headers: {
      ...(key && { authorization: `Bearer ${key}` }),
      ...(body !== undefined && { 'content-type': 'application/json' }),
    },
    body: JSON.stringify(body),
    signal,
  }).catch(unanswered);
  if (response.ok) return response;
  const reply = await response.json().catch(() => undefined);
  throw new ApiError(reply?.detail ?? `Beckon answered with status ${response.status}. Try again.`, response);
}

export async function callApi<Reply>(url: string, call: Call = {}): Promise<Reply> {
  const response = await fetchApi(url, { signal: AbortSignal.timeout(TIMEOUT_MS), ...call });
  return response.json().catch(unanswered);
}
