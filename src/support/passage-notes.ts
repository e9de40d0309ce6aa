import type { Scope } from '../agent/audiences.ts';
import { clipToTokens, estimateTokens } from '../agent/fit-context.ts';
import type { Instruction, Occasion } from '../agent/toolbox.ts';
import type { Knowledge } from '../knowledge/open-knowledge.ts';
import type { Passage } from '../protocol/knowledge.ts';
import type { Source } from '../protocol/support.ts';
import { readPrompt } from '../settings/read-prompt.ts';

interface PassageNotes {
  /** Puts what bears on a visitor's question in front of it, so that the model need not think of searching. */
  notes(occasion: Occasion): Promise<Instruction[]>;
  /** Counts what the model's own search has found among what it was shown. */
  noteSearch(scope: Scope, query: string): Promise<void>;
  /** The documents that the run with this scope was shown. */
  sourcesOf(scope: Scope): Source[];
}

const MOST_PASSAGES = 5;
const SHARE_OF_CONTEXT = 1 / 5;
/** What scores less than this share of the best passage misleads a small model, and is no true source. */
const SHARE_OF_BEST = 0.4;
const MAX_QUERY_CHARACTERS = 1000;
/** A question this short may lean on the one before, as "And to Lviv?" does. */
const FOLLOW_UP = /^.{0,60}\?\s*$/su;
/** Told that nothing matches a greeting or a thank-you, a small model says that it does not know. */
const SMALL_TALK = /^[^?？]{0,20}$/u;

const strongest = (found: Passage[]): Passage[] =>
  found.filter(({ score }) => score >= (found[0]?.score ?? 0) * SHARE_OF_BEST);

export function createPassageNotes(knowledge: Knowledge): PassageNotes {
  const shown = new WeakMap<Scope, Passage[]>();

  async function search({ scope, messages }: Occasion): Promise<Passage[]> {
    const find = (texts: string[]): Promise<Passage[]> =>
      knowledge.search(scope.bot.id, texts.join('\n').slice(-MAX_QUERY_CHARACTERS), MOST_PASSAGES);
    const lastAnswer = messages.findLastIndex(({ role }) => role !== 'user');
    const asked = messages.slice(lastAnswer + 1).map(({ text }) => text);
    const before = messages.findLast(({ role }, index) => role === 'user' && index < lastAnswer);
    const found = await find(asked);
    return found.length || !before || !FOLLOW_UP.test(asked.join()) ? found : find([before.text, ...asked]);
  }

  return {
    async notes(occasion) {
      if (occasion.scope.audience !== 'visitor') return [];
      let room = Math.floor(occasion.contextTokens * SHARE_OF_CONTEXT);
      const passages: Passage[] = [];
      for (const passage of strongest(await search(occasion))) {
        const text = `[${passage.title}]\n${passage.text}`;
        if (passages.length && estimateTokens(text) > room) break;
        passages.push({ ...passage, text: clipToTokens(text, room) });
        room -= estimateTokens(text);
      }
      shown.set(occasion.scope, passages);
      if (!passages.length && SMALL_TALK.test(occasion.messages.at(-1)?.text ?? '')) return [];
      const text = passages.length
        ? readPrompt('support/passages', { passages: passages.map((passage) => passage.text).join('\n\n') })
        : readPrompt('support/no-passages');
      return [{ access: 'open', text, perTurn: true, untrusted: true }];
    },
    async noteSearch(scope, query) {
      const found = strongest(await knowledge.search(scope.bot.id, query, MOST_PASSAGES));
      shown.set(scope, [...(shown.get(scope) ?? []), ...found]);
    },
    sourcesOf(scope) {
      const sources = (shown.get(scope) ?? []).map(({ document_id, title, url }) => ({ document_id, title, url }));
      return [...new Map(sources.map((source) => [`${source.document_id} ${source.url}`, source])).values()];
    },
  };
}
