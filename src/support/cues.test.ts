import { expect, test } from 'vitest';
import { acceptsPerson, admitsNotKnowing, asksForPerson, promisesPerson } from './cues.ts';

test.each([
  'I was told that a week ago. Get me a person.',
  'Can I speak to a real human?',
  'This is not helping, I want to talk with someone',
  'I’d like a live agent please',
  'OPERATOR!!',
  'I need a person to help me',
  'Мені потрібен оператор',
  'Покличте, будь ласка, оператора',
  'З’єднайте мене з живою людиною',
  'Хочу поговорить с человеком',
  'Ich möchte mit einem Menschen sprechen',
  'Je veux parler à un conseiller',
  'Quiero hablar con una persona',
])('%s asks for a person', (text) => expect(asksForPerson(text)).toBe(true));

test.each([
  'Is this tent big enough for one person?',
  'I need a human hair wig',
  'I need a person-sized sleeping bag',
  "I don't want to talk to a person, just tell me the price",
  'Do I need to speak to someone to cancel?',
  'Are you a human?',
  'Can I chat with people in other countries with this app?',
  'Can I talk to someone on the other radio?',
  'What hours can I talk to support?',
  'I need an agent to clean my oven',
  'Чи потрібен оператор?',
  'Потрібна людина для збирання?',
  'Which mobile operator do you support?',
  'Не хочу оператора, скажіть ціну',
  'Скільки коштує квиток на одну людину?',
])('%s does not', (text) => expect(asksForPerson(text)).toBe(false));

test('a promise of a person is told from an offer', () => {
  expect(promisesPerson("Sorry. I'm transferring you to a colleague.")).toBe(true);
  expect(promisesPerson("If you like, I'll connect you to a colleague.")).toBe(false);
  expect(promisesPerson("I'll transfer you to the payment page.")).toBe(false);
  expect(acceptsPerson('Are you the person who ordered it?', 'Yes')).toBe(false);
  expect(acceptsPerson('Вам намет на одну людину?', 'Так')).toBe(false);
  expect(acceptsPerson('Would you like to talk to a person?', 'Yes')).toBe(true);
  expect(acceptsPerson('Не знаю. Покликати оператора?', 'Так, будь ласка')).toBe(true);
  expect(acceptsPerson('Is the tent for one person?', 'Yes')).toBe(false);
  expect(acceptsPerson('Shall I fetch a person?', 'Yes, but first tell me the price')).toBe(false);
});

test('not knowing is told from an answer', () => {
  expect(admitsNotKnowing('Sorry, I don’t have that information.')).toBe(true);
  expect(admitsNotKnowing('Returns take 14 days.')).toBe(false);
});
