import { estimateTokens } from '../../agent/fit-context.ts';
import { ModelError } from '../../agent/model-error.ts';
import type { Core } from '../../core.ts';
import type { Job } from '../../queue/queue.ts';
import { readPrompt } from '../../settings/read-prompt.ts';
import type { FactFinder } from './fact-finder.ts';
import type { Facts } from './facts.ts';
import { type Lesson, readLessons } from './read-lessons.ts';
import { LEARNING_QUEUE, type Unread, unlearned } from './unlearned.ts';
import { looksForeign } from './wording.ts';

const QUIET_MS = 20_000;
/** The wait after a failure that only the owner can put right, such as a wrong key. */
const REFUSED_WAIT_MS = 30 * 60_000;
const MAX_MESSAGES = 40;
/** With the prompt, these fit the smallest context that can be set. */
const TOKENS = { messages: 700, known: 350, reply: 500 };
const PERSONAL = /\b(?:I|my|mine|we|our|call me|remember|forget|you know about|actually)\b/i;
const ASKING =
  /^(?!.*\b(?:remember that|forget)\b)(?:what|where|when|who|why|how|which|do|does|did|is|are|am|can|should)\b.*\?$/i;

const textOf = ({ clauses }: Unread): string => clauses.filter(Boolean).join(' / ');

/** Reads each of the owner's messages once for facts, after its chat has gone quiet. */
export function learnFromChats(
  { db, commit, queue, bus, agent, settings, log, nodes, onStop }: Core,
  { facts, finder }: { facts: Facts; finder: FactFinder },
): void {
  /** Saves a paid call on small talk, questions and commands. */
  const mayTeach = (clause: string): boolean =>
    clause !== '' &&
    (settings.get('LANGUAGE') !== 'en' || looksForeign(clause) || (PERSONAL.test(clause) && !ASKING.test(clause)));

  async function nextBatch(chatId: string): Promise<Unread[]> {
    let tokens = 0;
    return (await unlearned(db, queue).inChat(chatId, MAX_MESSAGES)).filter((message, at) => {
      tokens += estimateTokens(textOf(message));
      return at === 0 || tokens <= TOKENS.messages;
    });
  }

  async function lessonsIn(batch: Unread[], signal: AbortSignal): Promise<Lesson[]> {
    if (!batch.some(({ clauses }) => clauses.some(mayTeach))) return [];
    const said = batch.flatMap((message) => textOf(message) || []).join('\n');
    const { standing, relevant } = await finder.forPrompt(said, TOKENS.known);
    const known = [...standing, ...relevant];
    const text = readPrompt('facts/learn-from', {
      known: known.map(({ fact }, at) => `${at + 1}. ${fact}`).join('\n') || '(none)',
      said,
    });
    const reply = await agent
      .complete({ system: readPrompt('facts/learn'), text, maxOutputTokens: TOKENS.reply }, signal)
      .catch((error) => {
        if (error instanceof ModelError && error.overflow) return '';
        throw error;
      });
    return readLessons(reply, batch, known);
  }

  async function apply(
    { messageId, learn, correcting, forget, ...lesson }: Lesson,
    batch: Unread[],
    job: Job,
  ): Promise<boolean> {
    const matches = forget ? await finder.meantBy(forget) : [];
    const target = lesson.old ?? (matches.length === 1 ? matches[0] : undefined);
    const asRead = batch.find(({ id }) => id === messageId) as Unread;
    return facts.edit(
      async (editor) => {
        // While the model was writing, the owner may have deleted the chat or changed a fact.
        const now = await unlearned(editor.trx, queue).inChat(job.key, MAX_MESSAGES);
        if (!now.some((message) => message.id === messageId && textOf(message) === textOf(asRead))) return false;
        const current = target && (await editor.get(target.id));
        const old = current?.fact === target?.fact ? current : undefined;
        if (forget) await editor.dismiss(forget);
        if (learn) await (old ? editor.replace(old, learn) : editor.learn(learn, correcting === true));
        else if (old) await editor.remove(old);
        return true;
      },
      { commit: job.commit, before: messageId },
    );
  }

  queue.work(
    LEARNING_QUEUE,
    1,
    async (job) => {
      const chat = await db
        .selectFrom('sessions')
        .select('last_active_at')
        .where('id', '=', job.key)
        .executeTakeFirst();
      if (!chat) return undefined;
      const quietAt = Date.parse(chat.last_active_at) + QUIET_MS;
      if (Date.now() < quietAt && quietAt < Date.now() + 2 * QUIET_MS) return quietAt;
      const batch = await nextBatch(job.key);
      if (!batch.length) return undefined;
      let lessons: Lesson[];
      try {
        lessons = await lessonsIn(batch, job.signal);
      } catch (error) {
        if (!(error instanceof ModelError) || error.retryable) throw error;
        log.info(`Facts will be learned later. ${error.message}`);
        return Date.now() + REFUSED_WAIT_MS;
      }
      // A message that the owner has overruled in part is read again without that part.
      const overruled = new Set<number>();
      for (const lesson of lessons) if (!(await apply(lesson, batch, job))) overruled.add(lesson.messageId);
      await job.commit((trx) =>
        unlearned(trx, queue).markRead(batch.flatMap(({ id }) => (overruled.has(id) ? [] : id))),
      );
      return Date.now();
    },
    { only: () => nodes.isOwner },
  );

  // A turn writes nothing for this: the cursor finds its messages later, also after a crash.
  let timer: NodeJS.Timeout | undefined;
  function collect(): void {
    timer = undefined;
    commit((trx) => unlearned(trx, queue).collect()).catch((error: Error) =>
      log.warn({ err: error }, `New messages will be read for facts later: ${error.message}`),
    );
  }
  bus.subscribe('sessions', () => {
    timer ??= setTimeout(collect, QUIET_MS).unref();
  });
  onStop(() => clearTimeout(timer));
  collect();
}
