export const API = '/v1/dashboard';

/** The most that one reply of a list holds. */
export const ALL = '?limit=1000';

/** A bot in the API, or something of its own: `botApi(id, 'runs', runId)`. */
export const botApi = (botId: string, ...rest: string[]): string =>
  [API, 'bots', ...[botId, ...rest].map(encodeURIComponent)].join('/');
