/*
 * A small model seldom calls a tool when it should, so the plainest cases are read from the words themselves, in
 * English, Ukrainian, Russian, Polish, German, French and Spanish. Whatever these miss is still the model's to decide.
 */

/** Whole words in any script, which `\b` is not. */
const phrases = (...sources: string[]): RegExp =>
  new RegExp(`(?<![\\p{L}'])(?:${sources.join('|')})(?![\\p{L}'-])`, 'u');

const sentencesOf = (text: string): string[] =>
  text
    .toLowerCase()
    .replace(/[’ʼ`]/g, "'")
    .split(/(?<=[.!?\n])(?![.!?\n])/)
    .map((sentence) => sentence.replace(/\s+/g, ' ').trim())
    .filter(Boolean);

const SOME = '(?:(?:an?|the|your|some|one of your|real|live|actual|human|support|customer) ){0,4}';
const STAFF = '(?:human(?: being)?|operator|agent|representative|manager|person)';
const ENDS =
  '(?= ?(?:[.,!?]|$)| (?:please|now|right|here|to (?:help|talk|speak|chat)|who|asap|about|instead|immediately)(?!\\p{L}))';
const ALIVE = '(?:(?:жив|справжн|реальн|ваш)\\p{L}* )?';

const ASKS = phrases(
  `(?:talk|speak|chat) (?:to|with) ${SOME}(?:${STAFF}|(?:people|someone|somebody|staff|support|customer service)${ENDS})`,
  `(?:connect|transfer|put|pass|switch) me (?:through |over )?(?:to|with) ${SOME}(?:${STAFF}|someone|somebody|support)`,
  `(?:get me|give me|fetch|i want|i need|i'd like|can i (?:get|have)) ${SOME}${STAFF}${ENDS}`,
  `(?:поговорити|спілкуватися|поспілкуватися|поговорить|пообщаться|з'єдна\\p{L}+|зв'я[жз]\\p{L}+|соедини\\p{L}*|свя[жз]\\p{L}+)(?: мене| меня)? (?:з|із|зі|с) ${ALIVE}(?:людиною|человеком|оператором|менеджером|консультантом)`,
  `(?:поклич\\p{L}*|покликати|дайте|хочу|(?<!чи )потріб(?:н\\p{L}|ен)|позови\\p{L}*|нужен|пере(?:ключ|мкн|вед)\\p{L}+(?: мене| меня)? на)(?: мені| мне|,? будь ласка,?)? ${ALIVE}(?:людин[уа]|человека?|оператора?|менеджера?)(?! для )`,
  'mit (?:einem|einer) (?:echten )?(?:menschen|mitarbeiter(?:in)?|person) (?:sprechen|reden|verbinden)',
  'parler (?:à|avec) (?:une? )?(?:vraie? )?(?:humain|personne|conseiller|agent|opérateur)',
  'hablar con (?:una? )?(?:persona|humano|agente|operador)',
  '(?:po)?rozmawiać z (?:człowiekiem|konsultantem|operatorem)',
);
const ONLY_A_PERSON = new RegExp(
  `^(?:${SOME}${STAFF}|${ALIVE}(?:людин[уа]|человека?|оператора?))[, ]*(?:please|будь ласка|пожалуйста)?[.!? ]*$`,
  'u',
);
/** Before a request in its clause, these make it something else: a refusal, a question about the rules, or a story. */
const NOT_MEANT = phrases(
  "not|no need|never|don't|dont|didn't|without|rather than|if|when|what (?:hours|times?|days?)|do i|did|should i|have to|had to|will i|i'll|i will",
  'не|без|якщо|если|коли|когда|nicht|pas|no quiero|no necesito|nie',
);

const A_PERSON = phrases(
  `(?:an?|the|our) (?:real |live |human )?${STAFF}`,
  'людин[уи]|людиною|человека|человеком|оператор(?:а|ом|у)|менеджер(?:а|ом|у)',
);
const OFFERS = phrases(
  '(?:shall|should|can|may) i|would you (?:like|prefer|rather)|want (?:me )?to|do you want',
  "бажаєте|хочете|хотите|(?:поклик|поклич|з'єдна|перемкн|переключ|переда|позва|соедини)\\p{L}*",
);
const YES = /^(?:(?:yes|yeah|yep|sure|ok|okay|please|do|так|да|будь ласка|пожалуйста|давайте)[,.! ]{0,3}){1,3}$/iu;

const HELPERS = `(?:(?:${STAFF}|colleague|specialist)s?|someone|somebody|staff|support|team|customer service)`;
const PROMISES = phrases(
  `(?:i'll|i will|i'm|i am|let me) (?:now |just )?(?:connect|transfer|hand|pass|put)(?:r?ing|ting)? you (?:over |through |on )?(?:to|with) (?:\\p{L}+ ){0,4}${HELPERS}`,
  "(?:з'єдную|з'єднаю|перемикаю|переключаю|соединяю) вас",
);
const ONLY_AN_OFFER = phrases('if|would|should|can|could|want|like|once|after|якщо|бажаєте|хочете|если|хотите');

const ADMITS = phrases(
  // A model that quotes what it was told to say has admitted nothing.
  `(?<!say ")i (?:do not|don't) (?:know|have (?:\\p{L}+ ){0,3}information)|i have no information|i'm not sure|i am not sure`,
  "i (?:cannot|can't|couldn't|could not) (?:find|answer|help)",
  'не знаю|не маю (?:\\p{L}+ )?інформації|немає (?:\\p{L}+ )?інформації|нет (?:\\p{L}+ )?информации',
  'weiß (?:ich |es |das |leider )*nicht|je ne sais pas|no (?:lo )?sé|nie wiem',
);

/** Whether a visitor plainly asks for a person. */
export function asksForPerson(text: string): boolean {
  const sentences = sentencesOf(text);
  if (sentences.length === 1 && ONLY_A_PERSON.test(sentences[0] ?? '')) return true;
  return sentences.some((sentence) => {
    const request = ASKS.exec(sentence);
    return (
      request !== null &&
      !NOT_MEANT.test(
        sentence
          .slice(0, request.index)
          .split(/[,;]| but /)
          .at(-1) ?? '',
      )
    );
  });
}

/** Whether the visitor says a plain yes to the bot's closing offer of a person. */
export function acceptsPerson(offer: string, reply: string): boolean {
  const question = sentencesOf(offer).at(-1) ?? '';
  return question.endsWith('?') && OFFERS.test(question) && A_PERSON.test(question) && YES.test(reply.trim());
}

/** Whether the bot tells the visitor that a person is coming. */
export const promisesPerson = (answer: string): boolean =>
  sentencesOf(answer).some((one) => PROMISES.test(one) && !ONLY_AN_OFFER.test(one) && !one.endsWith('?'));

/** Whether the bot opens by saying that it does not know. */
export const admitsNotKnowing = (answer: string): boolean =>
  sentencesOf(answer)
    .slice(0, 2)
    .some((one) => ADMITS.test(one));
