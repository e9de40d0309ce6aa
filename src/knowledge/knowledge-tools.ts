import { z } from 'zod';
import type { Access, Scope } from '../agent/audiences.ts';
import { defineTool } from '../agent/tool.ts';
import { mayAccess } from '../agent/tool-gate.ts';
import type { Toolbox } from '../agent/toolbox.ts';
import type { Database } from '../db/schema.ts';
import type { Passage } from '../protocol/knowledge.ts';
import { readPrompt } from '../settings/read-prompt.ts';
import type { FindPassages } from './find-passages.ts';

const TOOL_PASSAGES = 5;
const NOTE_PASSAGES = 3;
/** A passage this far behind the best one only distracts. */
const NOTE_SHARE_OF_BEST = 0.6;
const MAX_NOTE_QUERY_CHARACTERS = 1000;
const LIVE_WAIT_MS = 15;

const accessOf = ({ bot }: Scope): Access => (bot.companion ? 'private' : 'open');

/** As many as fit in `room` characters, and always the first. */
function quote(passages: Passage[], room: number): string {
  const texts = passages.map(({ title, url, text }) => `[${title}${url ? `, ${url}` : ''}]\n${text}`);
  let used = 0;
  return texts
    .filter((text, index) => {
      used += text.length;
      return index === 0 || used <= room;
    })
    .join('\n\n');
}

export function knowledgeTools(db: Database, find: FindPassages): Toolbox {
  const preface = readPrompt('knowledge/passages');
  const searchTool = defineTool({
    name: 'search_knowledge',
    description: readPrompt('knowledge/search-tool'),
    access: 'private',
    input: z.object({ query: z.string().trim().min(1).max(2000).describe('The question, or its key words.') }),
    intent: ({ query }) => `look up "${query}" in the documents`,
    async run({ query }, { scope }) {
      const found = await find(scope.bot.id, query, { limit: TOOL_PASSAGES });
      return quote(found, 5000) || readPrompt('knowledge/nothing-found');
    },
  });

  /** The kinds of document that the bot has, but for those that gave no passages. */
  async function kindsOf({ bot }: Scope): Promise<string[]> {
    const rows = await db
      .selectFrom('knowledge_documents')
      .select('kind')
      .distinct()
      .where('bot_id', '=', bot.id)
      .where((row) => row('live', 'is not', null).or('status', '=', 'indexing'))
      .execute();
    return rows.map(({ kind }) => kind);
  }

  return {
    async tools({ scope }) {
      const kinds = await kindsOf(scope);
      const untrusted = kinds.includes('page') || kinds.includes('site');
      return [{ ...searchTool, access: accessOf(scope), unlisted: !kinds.length, untrusted }];
    },
    async notes({ scope, messages, contextTokens }) {
      const access = accessOf(scope);
      const asked = messages.findLast(({ role }) => role === 'user')?.text.slice(0, MAX_NOTE_QUERY_CHARACTERS);
      // Visitor chat puts passages in its prompt itself, so that it can name its sources.
      if (scope.audience === 'visitor' || !asked || !mayAccess(scope, { access })) return [];
      if (!(await kindsOf(scope)).length) return [];
      const waitMs = scope.audience === 'owner' ? LIVE_WAIT_MS : undefined;
      const found = await find(scope.bot.id, asked, { limit: NOTE_PASSAGES, waitMs });
      const floor = (found[0]?.score ?? 0) * NOTE_SHARE_OF_BEST;
      const clear = found.filter(({ relevant, score }) => relevant && score >= floor);
      if (!clear.length) return [];
      const text = `${preface}\n\n${quote(clear, Math.min(4000, contextTokens / 2))}`;
      return [{ access, text, perTurn: true, untrusted: clear.some(({ url }) => url !== null) }];
    },
  };
}
