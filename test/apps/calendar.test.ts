import { expect, test } from 'vitest';
import { startSite, withTools } from './with-tools.ts';

const [site, other] = [await startSite(), await startSite()];
const { use, setCredentials, testConnection, dashboard, companion } = await withTools({
  BECKON_TIME_ZONE: 'Europe/Kyiv',
});
const FILE = [
  'BEGIN:VCALENDAR',
  'BEGIN:VEVENT',
  'DTSTART:20200105T090000Z',
  'DTEND:20200105T100000Z',
  'RRULE:FREQ=DAILY',
  'SUMMARY:Dentist',
  'END:VEVENT',
  'END:VCALENDAR',
].join('\r\n');

let files = 0;
async function serve(answer) {
  site.answer = (_request, response) => answer(response);
  site.requests.length = 0;
  await setCredentials({ CALENDAR_URL: `http://ann:pa%40ss@${site.host}/secret-${files++}.ics` });
}

test('until it is set up, the tool, its listing and its test all say what to set', async () => {
  await setCredentials({ CALENDAR_URL: null });
  const hint = expect.stringContaining('CALENDAR_URL');
  expect(await use('read_calendar')).toEqual(hint);
  expect(await testConnection('calendar')).toEqual({ ok: false, detail: hint });
  const tools = Object.groupBy((await dashboard('GET', `/bots/${companion}/tools`)).body.items, ({ name }) => name);
  expect(tools).toMatchObject({
    read_calendar: [
      { access: 'private', set_up: false, unavailable: hint, grantable: { caller: false, visitor: false } },
    ],
    web_search: [{ access: 'outward', set_up: true, unavailable: null, grantable: { caller: true, visitor: true } }],
  });
});

test("a private server's calendar is fetched once for several questions, and shown in the owner's zone", async () => {
  await serve((response) => response.end(FILE));
  const day = { from: '2027-01-05', days: 1 };
  expect(await use('read_calendar', day)).toMatch(/\n- Tue 2027-01-05 11:00 to 12:00: Dentist$/);
  expect(await use('busy_times', day)).toMatch(/\n- Tue 2027-01-05 11:00 to 12:00$/);
  expect(site.requests).toMatchObject([{ headers: { authorization: `Basic ${btoa('ann:pa@ss')}` } }]);
  expect(await testConnection('calendar')).toEqual({ ok: true, detail: expect.stringMatching(/Kyiv\): 7\.$/) });
  expect(await use('read_calendar', { from: '2027-02-30' })).toContain('YYYY-MM-DD');
});

test.each([
  ['is having trouble (HTTP 503)', (response) => response.writeHead(503).end('Dentist')],
  ['whole calendar file', (response) => response.end('<html>Sign in</html>')],
  ['whole calendar file', (response) => response.end(FILE.slice(0, -20))],
  ['too large', (response) => response.write(Buffer.alloc(31 * 2 ** 20))],
  ['not a public address', (response) => response.writeHead(302, { location: other.url }).end()],
])('"%s" is told to the owner, and busy_times gives nothing away', async (reason, answer) => {
  await serve(answer);
  const told = await use('read_calendar');
  expect(told).toContain(reason);
  expect(told).not.toMatch(/secret|pa(@|%40)ss|\n/);
  expect(await use('busy_times')).toBe(
    'busy_times failed: The calendar cannot be read right now, so it is not known when the owner is free.',
  );
  expect(other.requests).toEqual([]);
});
