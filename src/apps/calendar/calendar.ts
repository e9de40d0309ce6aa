import { offThread } from '../../net/off-thread.ts';
import type { Settings } from '../../settings/settings.ts';
import { downloadOwn } from '../download.ts';
import { isLoopback, loginOf } from '../login-of.ts';
import { withinTime } from '../within-time.ts';
import type { Question, writeAgenda } from './write-agenda.ts';

export const CALENDAR_NOT_SET_UP = 'The calendar is not set up. The owner can set CALENDAR_URL in the settings.';

export interface Calendar {
  /** Fails with one sentence, which never holds the address's secret path. */
  ask(question: Question): Promise<string>;
  /** Makes the next question fetch the file again. */
  forget(): void;
}

const MAX_MEGABYTES = 30;
const FETCH_LIMIT_MS = 15_000;
const READ_LIMIT_MS = 12_000;
const CACHE_MS = 60_000;
const EDGE_BYTES = 4096;

const writeOffThread = offThread<typeof writeAgenda>(new URL('./write-agenda', import.meta.url), 'writeAgenda');

async function fetchFile(address: string, signal: AbortSignal): Promise<Buffer> {
  const url = new URL(address.replace(/^webcal:/i, 'https:'));
  const login = loginOf(url);
  if (login && url.protocol === 'http:' && !isLoopback(url)) {
    throw new Error('CALENDAR_URL holds a password, so it must start with https://.');
  }
  const headers = login && { authorization: `Basic ${Buffer.from(`${login.user}:${login.pass}`).toString('base64')}` };
  const request = { service: 'The calendar server', maxBytes: MAX_MEGABYTES * 2 ** 20, headers, signal };
  const { bytes, cut } = await downloadOwn(url.origin + url.pathname + url.search, request);
  if (cut) throw new Error(`The calendar is over ${MAX_MEGABYTES} MB, which is too large to read.`);
  // A login page or half a file must not pass for an empty calendar.
  if (
    !/^\s*BEGIN:VCALENDAR/i.test(`${bytes.subarray(0, EDGE_BYTES)}`) ||
    !/END:VCALENDAR/i.test(`${bytes.subarray(-EDGE_BYTES)}`)
  ) {
    throw new Error("CALENDAR_URL did not give a whole calendar file. Use the calendar's iCal (.ics) address.");
  }
  return bytes;
}

export function createCalendar(settings: Settings): Calendar {
  let cached: { address: string; file: Promise<Buffer>; answers: Map<string, Promise<string>> } | undefined;
  let busy: Promise<unknown> = Promise.resolve();

  function fetchAnew(address: string): NonNullable<typeof cached> {
    const file = withinTime(FETCH_LIMIT_MS, 'The calendar server did not answer in time.', (signal) =>
      fetchFile(address, signal),
    );
    const drop = (): void => {
      if (cached?.file === file) cached = undefined;
    };
    file.then(() => setTimeout(drop, CACHE_MS).unref(), drop);
    return { address, file, answers: new Map() };
  }

  /** One thread at a time, however many runs ask. */
  function answer(bytes: Buffer, question: Question): Promise<string> {
    const owner = { timeZone: settings.get('TIME_ZONE'), email: settings.get('OWNER_EMAIL') };
    return withinTime(READ_LIMIT_MS, 'The calendar took too long to work out. Ask for fewer days.', (signal) => {
      const result = busy.then(() => writeOffThread({ ...question, bytes, owner }, signal));
      busy = result.catch(() => {});
      return result;
    });
  }

  return {
    async ask(question) {
      const address = settings.get('CALENDAR_URL');
      if (!address) throw new Error(CALENDAR_NOT_SET_UP);
      if (cached?.address !== address) cached = fetchAnew(address);
      const { file, answers } = cached;
      const timeZone = settings.get('TIME_ZONE');
      const key = JSON.stringify([question, timeZone, new Date().toLocaleDateString('en', { timeZone })]);
      const result = answers.get(key) ?? file.then((bytes) => answer(bytes, question));
      answers.set(key, result);
      result.catch(() => answers.delete(key));
      return result;
    },
    forget() {
      cached = undefined;
    },
  };
}
