import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { verifyWebhook } from '../../src/client/verify-webhook.ts';
import { readFrame } from '../../src/companion/read-frame.ts';
import { isTooDeep, MAX_JSON_DEPTH } from '../../src/protocol/is-too-deep.ts';
import { pageQuery } from '../../src/protocol/page.ts';
import { SetupError } from '../../src/protocol/setup-error.ts';
import { HttpError } from '../../src/server/http-error.ts';
import { cleanValue } from '../../src/settings/clean-value.ts';
import { SETTING_KEYS } from '../../src/settings/keys.ts';
import { checkSchedule } from '../../src/triggers/schedules/check-schedule.ts';
import { readWhen } from '../../src/triggers/schedules/read-when.ts';
import { SCHEMES } from '../../src/webhooks/schemes/schemes.ts';
import { mutated, RUNS, refusedClearly } from './mutated.ts';
import { FRAGMENTS, TEXT_PARSERS } from './text-parsers.ts';

const NOW = Date.parse('2027-03-27T12:00:00Z');
const joined = (parts, glue = '', maxLength = 30) =>
  fc.array(fc.constantFrom(...parts), { maxLength, size: 'max' }).map((chosen) => chosen.join(glue));
const check = (arbitrary, property) => fc.assert(fc.asyncProperty(arbitrary, property), RUNS);

test.each(Object.entries(TEXT_PARSERS))('%s: any text, however repetitive, can be read', (_name, parse) =>
  check(fc.tuple(joined(FRAGMENTS), joined(FRAGMENTS, '', 2), fc.nat(100)), async ([text, unit, times]) => {
    expect(parse(text + unit.repeat(times) + text)).toBeDefined();
  }),
);

test('no signature header passes without the secret', () => {
  const names =
    'x-hook-signature x-hub-signature-256 stripe-signature webhook-id webhook-timestamp webhook-signature x-youselfbot-signature x-youselfbot-timestamp';
  const parts = [
    't=',
    'v1=',
    'v1,',
    'sha256=',
    ',',
    ' ',
    '=',
    '0'.repeat(64),
    `${'A'.repeat(43)}=`,
    `${NOW / 1000}`,
    'é',
    'undefined',
  ];
  return check(fc.dictionary(fc.constantFrom(...names.split(' ')), joined(parts, '', 6)), async (headers) => {
    const [secret, body] = ['whsec_c2VjcmV0c2VjcmV0c2VjcmV0', Buffer.from('{}')];
    for (const { verify } of Object.values(SCHEMES)) expect(verify(secret, body, headers, NOW)).toBe(false);
    expect(verifyWebhook(body, headers, secret, { now: NOW })).toBe(false);
  });
});

test('a cursor that is taken is a number that any database can compare', () =>
  check(joined([...'09-.e \n٣', '9999999'], '', 5), async (cursor) => {
    const { data } = pageQuery.safeParse({ cursor });
    expect(!data || (Number.isSafeInteger(Number(data.cursor)) && Number(data.cursor) >= 0)).toBe(true);
  }));

test('words for a time give a time to come, or say what to write', () => {
  const words =
    'in at next last tomorrow monday march noon am pm half past quarter to an hour and a minutes years twenty five 0 3 24 99 15:30 25:61 2027-02-30 99999999999 utc+99 -';
  return check(joined(words.split(' '), ' ', 5), async (phrase) => {
    const at = await refusedClearly(
      () => readWhen(phrase, 'Europe/Kyiv', NOW),
      ({ message }) => message.includes('Give '),
    );
    expect(at === undefined || new Date(at).getTime() >= NOW - 1000).toBe(true);
  });
});

test('a cron line is taken or refused with a 400', () => {
  const field = joined([...'*/,-#L?W', '0', '1', '5', '31', '60', 'feb', 'mon'], '', 3).map((text) => text || '*');
  const fields = fc.array(fc.oneof({ arbitrary: fc.constant('*'), weight: 2 }, field), { minLength: 5, maxLength: 6 });
  return check(fields, async (parts) => {
    const cron = parts.join(' ');
    const taken = await refusedClearly(
      () => checkSchedule({ cron }, 'Europe/Kyiv'),
      (error) => error instanceof HttpError,
    );
    expect(taken?.cron ?? cron).toBe(cron);
  });
});

test("a setting's value is refused by name, or has a standard form", () => {
  const parts = [
    'http://',
    'imaps://',
    'a',
    'u:p@',
    '[::1]',
    ':',
    '/',
    '%',
    '22:00',
    '-',
    '2048',
    'Europe/',
    'Kyiv',
    ' ',
    '\0',
    '@',
  ];
  return check(fc.tuple(fc.constantFrom(...SETTING_KEYS), joined(parts, '', 4)), async ([key, raw]) => {
    const clean = (value) => cleanValue(key, value, undefined, key);
    const value =
      (await refusedClearly(
        () => clean(raw),
        (error) => error instanceof SetupError,
      )) ?? '';
    expect(clean(value)).toBe(value);
  });
});

test('a socket frame is read, or refused in a sentence', () => {
  const frames = [
    { type: 'session_select', action: 'resume', session_id: '1', streaming: true },
    { type: 'command', command: 'Hello 1' },
    { type: 'screen_frame', request_id: '1', image: 'AAAA' },
  ];
  return check(fc.oneof(...frames.map((frame) => mutated(JSON.stringify(frame)))), async (data) => {
    const frame = await refusedClearly(
      () => readFrame(data),
      ({ message }) => /^(A text frame|Bad frame)/.test(message),
    );
    expect(frames.map(({ type }) => type)).toContain(frame?.type ?? 'command');
  });
});

test("JSON's depth is told from its text, whatever its strings hold", () => {
  const depthOf = (value) =>
    typeof value === 'object' && value ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
  return check(fc.tuple(fc.jsonValue(), joined([...'"\\[]{}']), fc.nat(5)), async ([value, text, spare]) => {
    let wrapped = [text, value];
    for (let level = spare; level < MAX_JSON_DEPTH; level++) wrapped = level % 2 ? [wrapped] : { [text]: wrapped };
    expect(isTooDeep(JSON.stringify(wrapped))).toBe(depthOf(wrapped) > MAX_JSON_DEPTH);
  });
});
