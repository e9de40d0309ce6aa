import { parseJson } from './parse-json.ts';

/** The facts in whatever a provider's client threw or streamed. */
export interface Failure {
  /** The HTTP status, or its equivalent for an error in mid-stream. */
  status: number | undefined;
  /** The server found fault with the request itself. */
  invalid: boolean;
  /** The provider's own code and type for the error. */
  codes: string[];
  /** The server's own words, which may hold anything. */
  said: string;
  /** Such as `ECONNREFUSED`, when the connection failed. */
  socketCode: string | undefined;
  retryAfterMs: number | undefined;
}

type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value !== null ? (value as Fields) : {});
const isStatus = (value: unknown): value is number => typeof value === 'number' && value >= 300 && value < 600;
const isText = (value: unknown): value is string => typeof value === 'string';

function socketCodeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code } = fieldsOf(error);
  if (isText(code) && /^[A-Z][A-Z\d_]+$/.test(code)) return code;
  return socketCodeOf(error.cause) ?? (error instanceof TypeError && error.cause ? 'no connection' : undefined);
}

function retryAfterMsOf(headers: Fields): number | undefined {
  const after = String(headers['retry-after']);
  const waits = [Number(headers['retry-after-ms']), Number(after) * 1000, Date.parse(after) - Date.now()];
  const waitMs = waits.find(Number.isFinite);
  return waitMs === undefined ? undefined : Math.max(0, Math.ceil(waitMs));
}

export function readFailure(error: unknown): Failure {
  const thrown = fieldsOf(error);
  const streamed = error instanceof Error ? undefined : error;
  const parsed = isText(thrown.responseBody) ? parseJson(thrown.responseBody) : streamed;
  const body = fieldsOf(Array.isArray(parsed) ? parsed[0] : parsed);
  const inner = { ...body, ...fieldsOf(body.error) };
  const status = [thrown.statusCode, inner.status_code, inner.code].find(isStatus);
  return {
    status,
    invalid: status === 400 || status === 422,
    codes: [inner.code, inner.type].filter(isText),
    said: [inner.message, body.error, body.detail, streamed].find(isText) ?? '',
    socketCode: socketCodeOf(error),
    retryAfterMs: retryAfterMsOf(fieldsOf(thrown.responseHeaders)),
  };
}
