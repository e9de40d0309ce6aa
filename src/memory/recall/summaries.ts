import type { Instruction } from '../../agent/toolbox.ts';
import type { Core } from '../../core.ts';
import type { Database } from '../../db/schema.ts';
import type { Job } from '../../queue/queue.ts';
import { readPrompt } from '../../settings/read-prompt.ts';
import { quoteLine, shorten, spokenLines } from './spoken-lines.ts';
import { untrustedIn } from './untrusted-in.ts';

export interface Summaries {
  /** Has the latest chats looked at, once they may have gone idle. */
  request(trx: Database): Promise<void>;
  /** The latest few but the one under way, for the prompt. */
  notes(chatId?: string): Promise<Instruction[]>;
}

const QUEUE = 'summaries';
const SHOWN = 3;
/** A chat is idle sooner when a later one has begun. */
const IDLE_MS = { latest: 10 * 60_000, earlier: 60_000 };
const RETRY_MS = 30 * 60_000;
const MOST = { lines: 60, characters: 6000, summary: 400 };

export function openSummaries({ db, queue, agent, log, nodes }: Core, when: (iso: string) => string): Summaries {
  const system = readPrompt('recall/summarise');
  const heading = readPrompt('recall/recent-chats');

  /** Its beginning and its end. A summary goes into every prompt, so other people's words are kept out of it. */
  async function transcriptOf(chatId: string): Promise<string> {
    const isUntrusted = await untrustedIn(db, chatId);
    const start = await spokenLines(db, chatId)
      .orderBy('id')
      .limit(MOST.lines / 3)
      .execute();
    const rest = spokenLines(db, chatId).where('id', '>', start.at(-1)?.id ?? 0);
    const end = await rest
      .orderBy('id', 'desc')
      .limit(MOST.lines - start.length)
      .execute();
    const lines = [...start, ...end.reverse()].filter((line) => !isUntrusted(line));
    if (!lines.some(({ role }) => role === 'user')) return '';
    return lines.map((line) => quoteLine(line, Math.floor(MOST.characters / lines.length))).join('\n');
  }

  async function summarise({ signal, commit }: Job, chatId: string, at: string): Promise<void> {
    const transcript = await transcriptOf(chatId);
    const reply = transcript && (await agent.complete({ system, text: transcript, maxOutputTokens: 400 }, signal));
    const summary = { at, text: shorten(reply, MOST.summary) };
    await commit(async (trx) => {
      if (!(await trx.selectFrom('sessions').select('id').where('id', '=', chatId).executeTakeFirst())) return;
      await trx
        .insertInto('chat_summaries')
        .values({ session_id: chatId, ...summary })
        .onConflict((conflict) => conflict.column('session_id').doUpdateSet(summary))
        .execute();
    });
  }

  // Only the chats that a prompt can show are summarised, so an imported archive costs a few calls.
  queue.work(
    QUEUE,
    1,
    async (job) => {
      const latest = await db
        .selectFrom('sessions')
        .leftJoin('chat_summaries', 'session_id', 'id')
        .select(['id', 'last_active_at', 'at'])
        .orderBy('last_active_at', 'desc')
        .limit(SHOWN + 1)
        .execute();
      const later: number[] = [];
      for (const [place, { id, last_active_at, at }] of latest.entries()) {
        if (at === last_active_at) continue;
        const idleAt = Date.parse(last_active_at) + (place === 0 ? IDLE_MS.latest : IDLE_MS.earlier);
        if (idleAt > Date.now()) {
          later.push(idleAt);
          continue;
        }
        await summarise(job, id, last_active_at).catch((error: Error) => {
          job.signal.throwIfAborted();
          log.info({ err: error }, `A chat was not summarised, and will be tried again: ${error.message}`);
          later.push(Date.now() + RETRY_MS);
        });
      }
      return later.length ? Math.min(...later) : undefined;
    },
    { only: () => nodes.isOwner },
  );

  return {
    request: (trx) => queue.enqueue(trx, QUEUE, 'latest', Date.now() + IDLE_MS.earlier),
    async notes(chatId = '') {
      const rows = await db
        .selectFrom('chat_summaries')
        .select(['at', 'text'])
        .where('session_id', '!=', chatId)
        .where('text', '!=', '')
        .orderBy('at', 'desc')
        .limit(SHOWN)
        .execute();
      const lines = rows.map(({ at, text }) => `- ${when(at)}: ${text}`);
      return lines.length ? [{ access: 'private', text: [heading, ...lines].join('\n') }] : [];
    },
  };
}
