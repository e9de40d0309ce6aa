const MEANINGS: Record<number, string> = {
  401: 'refused access',
  403: 'refused access',
  404: 'has nothing at that address',
  410: 'has nothing at that address',
  429: 'is limiting requests, so try again later',
};

/** One sentence about an HTTP status that is not a success. */
export function explainStatus(service: string, status: number): string {
  const general = status >= 500 ? 'is having trouble' : status >= 400 ? 'refused the request' : 'redirected elsewhere';
  return `${service} ${MEANINGS[status] ?? general} (HTTP ${status}).`;
}
