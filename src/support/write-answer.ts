import { z } from 'zod';
import { ACCESS, type Scope } from '../agent/audiences.ts';
import { botInstructions } from '../agent/bot-instructions.ts';
import { estimateTokens } from '../agent/fit-context.ts';
import { ModelError } from '../agent/model-error.ts';
import { defineTool, type Tool } from '../agent/tool.ts';
import type { Core } from '../core.ts';
import { StorageUnavailableError } from '../db/storage-unavailable.ts';
import type { Knowledge } from '../knowledge/open-knowledge.ts';
import type { Bot } from '../protocol/bots.ts';
import { SetupError } from '../protocol/setup-error.ts';
import type { ChatMessage, HandoverReason, TrialAnswer } from '../protocol/support.ts';
import { readPrompt } from '../settings/read-prompt.ts';
import { acceptsPerson, admitsNotKnowing, asksForPerson, promisesPerson } from './cues.ts';
import { createPassageNotes } from './passage-notes.ts';

export interface Question extends Pick<Scope, 'sessionId' | 'visitor'> {
  bot: Bot;
  /** Ends with what is to be answered. */
  history: Pick<ChatMessage, 'role' | 'text'>[];
  /** How many of the answers just before said that the bot does not know. */
  misses: number;
  signal: AbortSignal;
  onText?(text: string): void;
  /** Awaited before a tool that must not be run twice. */
  beforeActing?(): Promise<void>;
}

/** Fails only when the question's signal aborts or the database is out of reach: any other trouble is a reason to hand over. */
export type WriteAnswer = (question: Question) => Promise<TrialAnswer>;

const ANSWER_MS = 120_000;
const MAX_STEPS = 8;
const CALL_CHARACTERS = 120;
/** The bot offers a person at first, and fetches one unasked when it has had to say this often that it does not know. */
const STUCK_AT_MISSES = 3;

const escalate = defineTool({
  name: 'escalate_to_human',
  description: 'Fetch a human operator. Call it when the visitor asks for a person, or you cannot help.',
  access: 'hand_over',
  input: z.object({}),
  run: () => 'A person will take over.',
});

export const handingOver = (handover: HandoverReason, error: string | null = null): TrialAnswer => ({
  answer: null,
  sources: [],
  handover,
  error,
});

/** A model that cannot call tools may open or close with the call in words. Elsewhere it is only quoting its prompt. */
const writesCallOut = (text: string): boolean =>
  [text.slice(0, CALL_CHARACTERS), text.slice(-CALL_CHARACTERS)].some((end) => end.includes(escalate.name));

const spelledOut = ({ name, args }: { name: string; args: unknown }): string => `${name} ${JSON.stringify(args)}`;

function wantsPerson(history: Question['history']): boolean {
  const last = history.findLastIndex(({ role }) => role !== 'visitor');
  const offer = history[last]?.role === 'bot' ? history[last].text : '';
  return history.slice(last + 1).some(({ text }) => asksForPerson(text) || acceptsPerson(offer, text));
}

/** Also equips the agent with what only visitors' runs get. */
export function createWriteAnswer({ agent, budgets, commit, log, settings }: Core, knowledge: Knowledge): WriteAnswer {
  const passages = createPassageNotes(knowledge);
  // Offered the tool, a tiny embedded model hands over at ordinary questions. The cues decide for it instead.
  const tools = (): Tool[] => [{ ...escalate, unlisted: settings.get('LLM_PROVIDER') === 'Local' }];
  agent.equip({ tools, notes: passages.notes });

  async function run(question: Question, scope: Scope, signal: AbortSignal): Promise<{ text: string; calls: boolean }> {
    const { bot, history } = question;
    /** A failure does not show that nothing happened: a line can drop, or a gateway give up, after the deed. */
    const failed = new Set<string>();
    const events = agent.run({
      scope,
      instructions: [{ access: 'open', text: readPrompt('support/visitor', { name: bot.name }) }, botInstructions(bot)],
      messages: history.map(({ role, text }) =>
        role === 'visitor' ? { role: 'user', text, untrusted: true } : { role: 'assistant', text },
      ),
      background: true,
      maxSteps: MAX_STEPS,
      signal,
      async beforeTool({ call, tool }) {
        if (!ACCESS[tool.access].acts) return true;
        if (failed.has(spelledOut(call))) return `${tool.name} may have acted, so it was not repeated.`;
        await question.beforeActing?.();
        return true;
      },
    });
    let [text, step, tokens] = ['', '', 0];
    try {
      for await (const event of events) {
        if (event.type === 'text') {
          const more = text && !step ? `\n\n${event.text}` : event.text;
          text += more;
          step += more;
          question.onText?.(more);
        } else if (event.type === 'reply') {
          tokens += event.usage.inputTokens + event.usage.outputTokens;
          step = '';
        } else if (event.type === 'tool_result' && event.status === 'failed') {
          failed.add(spelledOut(event.call));
        } else if (event.type === 'tool_result' && event.call.name === 'search_knowledge' && event.status === 'done') {
          await passages.noteSearch(scope, (event.call.args as { query: string }).query);
        } else if (event.type === 'tool_start' && event.tool.name === escalate.name) return { text, calls: true };
      }
      return { text, calls: false };
    } finally {
      // A reply that is cut short reports no usage, but is paid for all the same.
      if (step) tokens += estimateTokens([bot.instructions, ...history.map((said) => said.text), step].join());
      if (tokens) await commit((trx) => budgets.record(trx, bot.id, 'visitors', tokens));
    }
  }

  async function answer(question: Question, signal: AbortSignal): Promise<TrialAnswer> {
    const { bot, history, sessionId, visitor } = question;
    const scope: Scope = { audience: 'visitor', bot, granted: bot.visitor_tools, sessionId, visitor };
    const { text, calls } = await run(question, scope, signal);
    if (!text.trim() || writesCallOut(text)) return handingOver('stuck');
    const shown = passages.sourcesOf(scope);
    // A small model that cannot read the language of the passages gives the question back.
    if (shown.length && text.trim().endsWith('?') && text.trim() === history.at(-1)?.text.trim()) {
      return handingOver('stuck');
    }
    const missed = admitsNotKnowing(text);
    const stuck = calls || promisesPerson(text) || (missed && question.misses + 1 >= STUCK_AT_MISSES);
    const sources = missed || calls ? [] : shown;
    return { answer: text.trim(), sources, handover: stuck ? 'stuck' : null, error: null };
  }

  return async (question) => {
    const { bot, history, signal } = question;
    if (wantsPerson(history)) return handingOver('asked');
    if (await budgets.isSpent(bot, 'visitors')) return handingOver('budget_spent');
    const timeout = AbortSignal.timeout(ANSWER_MS);
    try {
      return await answer(question, AbortSignal.any([signal, timeout]));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof StorageUnavailableError) throw error;
      if (timeout.aborted) return handingOver('model_failed', `It gave no answer in ${ANSWER_MS / 1000} seconds.`);
      log.warn({ err: error }, `A visitor of ${bot.name} could not be answered: ${(error as Error).message}`);
      const explained = error instanceof ModelError || error instanceof SetupError;
      return handingOver('model_failed', explained ? error.message : 'The log has the details.');
    }
  };
}
