import { createReasoningFilter } from '../../src/agent/providers/reasoning-filter.ts';
import { hideSecrets } from '../../src/apps/actions/hide-secrets.ts';
import { titleOf } from '../../src/companion/title-of.ts';
import { yesOrNo } from '../../src/companion/yes-or-no.ts';
import { splitText } from '../../src/knowledge/reading/split-text.ts';
import { clausesOf } from '../../src/memory/facts/clauses-of.ts';
import { plainLesson } from '../../src/memory/facts/plain-lesson.ts';
import { readLessons } from '../../src/memory/facts/read-lessons.ts';
import { queryTerms } from '../../src/search/query-terms.ts';
import { acceptsPerson, admitsNotKnowing, asksForPerson, promisesPerson } from '../../src/support/cues.ts';
import { formatTranscript } from '../../src/support/format-transcript.ts';
import { ownersWords } from '../../src/voice/listening/owners-words.ts';
import { callsHer } from '../../src/voice/listening/wake-name.ts';
import { cleanPhrase } from '../../src/voice/speaking/clean-phrase.ts';
import { expressionOf } from '../../src/voice/speaking/expression-of.ts';
import { createPieceReader } from '../../src/voice/speaking/piece-reader.ts';

const MARKS = [
  ...' \n\t.,;:!?-_*#`~|\\/\'"()[]{}<>$%&=+@…\0',
  'a',
  'A',
  '1',
  'я',
  '語',
  '😀',
  '\ud800',
  '\u0301',
  '\r\n',
];

/** What patterns look for. Random characters alone would never reach past their first step. */
export const FRAGMENTS = [
  ...MARKS,
  ...[
    '<think>',
    '</think>',
    '```',
    'https://a.example/',
    '](',
    '$1,000.5',
    '12:30',
    '1st',
    'Dr. ',
    'e.g. ',
    '2024-02-01',
    'km',
  ],
  ...['I ', 'my name is ', 'forget ', 'like ', 'and ', 'not ', 'yes ', 'talk to ', 'a human ', 'please ', 'Beckon '],
  ...['constructor', '__proto__', 'toString'],
];

function cleanSpeech(text) {
  const reader = createPieceReader();
  const pieces = [...reader.push(text), ...reader.flush()];
  return pieces.map(({ said }) => cleanPhrase(said, true)).join(' ');
}

/** Each reads the words of a visitor, a model or the owner on the main thread, and none may ever throw. */
export const TEXT_PARSERS = {
  'speech clean-up': cleanSpeech,
  expressions: expressionOf,
  'the reasoning filter': (text) => createReasoningFilter().push(text),
  'asking for a person': (text) => [asksForPerson(text), acceptsPerson(text, text)],
  "a bot's admissions": (text) => [promisesPerson(text), admitsNotKnowing(text)],
  transcripts: (text) => formatTranscript([{ role: 'visitor', text }]),
  'yes or no': (text) => [yesOrNo(text)],
  titles: titleOf,
  'plain facts': (text) => clausesOf(text).map(plainLesson),
  "a model's lessons": (text) => readLessons(text, [], []),
  'search words': queryTerms,
  'her name': callsHer,
  'her echo': (text) => ownersWords(text, text.slice(0, 500)),
  passages: (text) => splitText(text, 100),
  'hiding secrets': (text) => hideSecrets(text, ['Bearer a1b2c3d4e5'], true),
};
