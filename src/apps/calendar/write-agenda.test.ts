import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeAgenda } from './write-agenda.ts';

const event = (lines, uid = 'one') => `BEGIN:VEVENT UID:${uid} ${lines} END:VEVENT`;
/** Properties are written with spaces between them, and `_` for a space inside one. */
const file = (...components) =>
  Buffer.from(
    `BEGIN:VCALENDAR ${components.join(' ')} END:VCALENDAR `.replaceAll(' ', '\r\n').replace(/(?<!New)_/g, ' '),
  );

const agenda = (bytes, from, days, { view = 'events', timeZone = 'Europe/London', search = undefined } = {}) =>
  writeAgenda({ bytes, from, days, view, search, owner: { timeZone, email: 'me@example.test' } })
    .split('\n')
    .slice(1)
    .map((line) => line.replace(/^- \w+ 2027-|: \(no title\)/g, ''));

const CUSTOM_ZONE = [
  'BEGIN:VTIMEZONE TZID:Customized_Time_Zone',
  'BEGIN:STANDARD DTSTART:16010101T020000 TZOFFSETFROM:-0400 TZOFFSETTO:-0500 RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11 END:STANDARD',
  'BEGIN:DAYLIGHT DTSTART:16010101T020000 TZOFFSETFROM:-0500 TZOFFSETTO:-0400 RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3 END:DAYLIGHT',
  'END:VTIMEZONE',
].join(' ');

test.each(['America/New_York', 'Eastern_Standard_Time', '"Customized_Time_Zone"', '/mozilla.org/1/America/New_York'])(
  'a weekly meeting in %s follows both changes of the clocks',
  (zone) => {
    const weekly = event(`DTSTART;TZID=${zone}:20150105T090000 DTEND;TZID=${zone}:20150105T100000 RRULE:FREQ=WEEKLY`);
    expect(agenda(file(weekly, CUSTOM_ZONE), '2027-03-08', 22)).toEqual([
      '03-08 14:00 to 15:00',
      '03-15 13:00 to 14:00',
      '03-22 13:00 to 14:00',
      '03-29 14:00 to 15:00',
    ]);
  },
);

test('instances are removed, cancelled, added, and moved into and out of the period', () => {
  const bytes = file(
    event('RECURRENCE-ID:20270620T080000Z DTSTART:20270603T150000Z DURATION:PT1H SUMMARY:In'),
    event(
      'DTSTART;TZID=Europe/London:20270601T090000 DURATION:PT30M RRULE:FREQ=DAILY SUMMARY:Daily EXDATE:20270602T080000Z EXDATE;VALUE=DATE:20270606 RDATE;VALUE=PERIOD:20270605T180000Z/PT2H',
    ),
    event('RECURRENCE-ID;TZID=Europe/London:20270603T090000 DTSTART:20270701T080000Z SUMMARY:Out'),
    event('RECURRENCE-ID;TZID=Europe/London:20270604T090000 STATUS:CANCELLED'),
  );
  expect(agenda(bytes, '2027-06-01', 6)).toEqual([
    '06-01 09:00 to 09:30: Daily',
    '06-03 16:00 to 17:00: In',
    '06-05 09:00 to 09:30: Daily',
    '06-05 19:00 to 21:00: Daily',
  ]);
});

test('a change to this and all later instances moves them all', () => {
  const bytes = file(
    event('DTSTART:20270104T090000Z DURATION:PT1H RRULE:FREQ=DAILY;COUNT=3 SUMMARY:Old'),
    event('RECURRENCE-ID;RANGE=THISANDFUTURE:20270105T090000Z DTSTART:20270105T110000Z DURATION:PT2H SUMMARY:Late'),
  );
  expect(agenda(bytes, '2027-01-04', 7)).toEqual([
    '01-04 09:00 to 10:00: Old',
    '01-05 11:00 to 13:00: Late',
    '01-06 11:00 to 13:00: Late',
  ]);
});

test.each([
  ['DTSTART:20270131T090000 RRULE:FREQ=MONTHLY;COUNT=2', ['01-31 09:00', '03-31 09:00']],
  [
    'DTSTART:20200131T090000 RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;UNTIL=20270226',
    ['01-29 09:00', '02-26 09:00'],
  ],
  ['DTSTART;TZID=Asia/Tokyo:20270105T090000 RRULE:FREQ=DAILY;UNTIL=20270106T000000Z', ['01-05 00:00', '01-06 00:00']],
  ['DTSTART:20261221T090000 RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,FR;COUNT=4;', ['01-04 09:00', '01-08 09:00']],
  ['DTSTART:20270104T090000 RRULE:FREQ=DAILY;COUNT=-1;UNTIL=20270105', ['01-04 09:00', '01-05 09:00']],
  ['DTSTART;VALUE=DATE:19500704 RRULE:FREQ=YEARLY', ['07-04, all day']],
  ['DTSTART;VALUE=DATE:20240229 RRULE:FREQ=YEARLY', []],
  ['DTSTART:20270327 DTEND:20270330', ['03-27 to Mon 2027-03-29, all day']],
  ['DTSTART:20270327T120000 DURATION:P1D', ['03-27 12:00 to Sun 2027-03-28 12:00']],
  ['DTSTART:20270327T013000 RRULE:FREQ=DAILY;COUNT=2', ['03-27 01:30', '03-28 02:30']],
  ['DTSTART:20271031T013000 DURATION:PT2H', ['10-31 01:30 to 02:30']],
  ['DTSTART;TZID=Europe/Paris:20270105T120000 DTEND;TZID=America/New_York:20270105T140000', ['01-05 11:00 to 19:00']],
  ['DTSTART:20270105T090000 RRULE:FREQ=DAILY STATUS:CANCELLED', []],
])('%s', (lines, expected) => {
  expect(agenda(file(event(lines)), '2027-01-01', 365)).toEqual(expected);
});

test('a shift of all later instances keeps its clock time when the clocks change', () => {
  const bytes = file(
    event('DTSTART:20270326T090000 RRULE:FREQ=DAILY;COUNT=3'),
    event('RECURRENCE-ID;RANGE=THISANDFUTURE:20270327T090000 DTSTART:20270329T090000'),
  );
  expect(agenda(bytes, '2027-03-26', 7)).toEqual(['03-26 09:00', '03-29 09:00', '03-30 09:00']);
});

test('a moved instance goes when a later version of the series loses it', () => {
  const moved = (day) => event(`RECURRENCE-ID:202701${day}T090000Z DTSTART:202701${day}T150000Z`);
  const series = event('SEQUENCE:1 DTSTART:20270104T090000Z RRULE:FREQ=DAILY;COUNT=2 EXDATE:20270105T090000Z');
  expect(agenda(file(series, ...['04', '05', '06'].map(moved)), '2027-01-04', 7)).toEqual(['01-04 15:00']);
});

test('an all-day event stays on its day in every zone', () => {
  const bytes = file(event('DTSTART;VALUE=DATE:20270105 DTEND;VALUE=DATE:20270106'));
  for (const timeZone of ['Pacific/Auckland', 'America/Los_Angeles']) {
    const days = ['04', '05', '06'].map((day) => agenda(bytes, `2027-01-${day}`, 1, { timeZone }));
    expect(days).toEqual([[], ['01-05, all day'], []]);
  }
});

test('busy times leave out what is free or declined, and stop at the edge of the period', () => {
  const bytes = file(
    event('DTSTART:20261201T000000Z DTEND:20270105T080000Z SUMMARY:Hospital', 'a'),
    event('DTSTART;VALUE=DATE:20270105 TRANSP:TRANSPARENT', 'b'),
    event('DTSTART:20270105T120000Z DURATION:PT1H ATTENDEE;PARTSTAT=DECLINED:mailto:Me@example.test', 'c'),
    event('DTSTART:20270105T140000Z DURATION:PT1H ATTENDEE;PARTSTAT=DECLINED:mailto:bob@example.test', 'd'),
    'BEGIN:VFREEBUSY FREEBUSY:20270105T150000Z/20270105T160000Z END:VFREEBUSY',
  );
  expect(agenda(bytes, '2027-01-05', 1, { view: 'busy' })).toEqual(['01-05 00:00 to 08:00', '01-05 14:00 to 16:00']);
  expect(agenda(bytes, '2027-01-05', 1, { search: 'hospital' })).toHaveLength(1);
});

test('busy times are exactly the hours that some event covers', async () => {
  const hour = (number) => String(number).padStart(2, '0');
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(17), fc.nat(5))), (spans) => {
      const events = spans.map(([start, length], uid) =>
        event(`DTSTART:20270105T${hour(start)}0000Z DURATION:PT${length}H`, uid),
      );
      const hours = Array.from(
        { length: 24 },
        (_, at) => +spans.some(([start, length]) => at >= start && at < start + length),
      );
      const runs = [...hours.join('').matchAll(/1+/g)].map(
        ({ 0: run, index }) => `01-05 ${hour(index)}:00 to ${hour(index + run.length)}:00`,
      );
      expect(agenda(file(...events), '2027-01-05', 1, { view: 'busy' })).toEqual(runs);
    }),
  );
});

test.each([
  'DTSTART:soon',
  'no_colon_here',
  'DTSTART:20200101T000000Z RRULE:FREQ=SECONDLY',
  'DTSTART:20200101T000000Z RRULE:FREQ=OFTEN',
])('the entry %s costs only itself, and is owned up to', (lines) => {
  const bytes = file(event(lines, 'bad'), event('DTSTART:20270105T090000Z'));
  expect(agenda(bytes, '2027-01-05', 1)).toEqual([expect.stringContaining('incomplete'), '01-05 09:00']);
});

test('the latest version of an event wins, on one line, even if folded inside a character', () => {
  const whole = file(
    event('DTSTART:20270105T090000Z'),
    event('SEQUENCE:1 DTSTART:20270105T100000Z SUMMARY:Київ\\n-_x LOCATION:A\\,B'),
  );
  const cut = whole.indexOf('К') + 1;
  const folded = Buffer.concat([whole.subarray(0, cut), Buffer.from('\r\n '), whole.subarray(cut)]);
  expect(agenda(folded, '2027-01-05', 1)).toEqual(['01-05 10:00: Київ - x | A,B']);
});
