import type { AgentEvent, PendingCall } from '../agent/agent-loop.ts';
import type { Scope } from '../agent/audiences.ts';
import type { Agent } from '../agent/create-agent.ts';
import { ModelError } from '../agent/model-error.ts';
import type { Instruction } from '../agent/toolbox.ts';
import type { Chats } from './chats.ts';

export interface ExchangeParts {
  agent: Agent;
  chats: Chats;
  bot: Scope['bot'];
  instructions(): Promise<Instruction[]>;
}

export interface Question {
  chatId: string;
  text: string;
  /** Stored messages that this question takes the place of. */
  replacing?: number[];
  /** Until this resolves, the model may write, but nothing is stored and no tool runs. */
  committed: Promise<void>;
  signal: AbortSignal;
  /** What only the live client can do. */
  client?: Pick<Scope, 'reveal' | 'screen'>;
  /** Resolves to true, or to a sentence that tells the model why not. */
  approve(pending: PendingCall): Promise<true | string>;
}

/** One question to the companion and her answer, kept in the chat as it happens. */
export interface Exchange {
  /** Resolves once the owner's words are on disk. */
  stored: Promise<void>;
  /** The texts of its `text` events, joined, are the reply. */
  events: AsyncIterable<AgentEvent>;
  /** After an abort: cuts the stored reply to the characters that were heard. Tool calls stay. */
  keep(characters: number): Promise<void>;
  /** The ids of what it has stored, or nothing once a tool has been called, which cannot be taken back. */
  replaceable(): number[] | undefined;
}

/** What the model wrote in one step. */
interface Part {
  offset: number;
  text: string;
  untrusted?: boolean;
  id?: number;
}

const MAX_STEPS = 12;
const UNFINISHED = 'This was started, and its result has not come back. It may have acted: do not repeat it unasked.';

export function startExchange({ agent, chats, bot, instructions }: ExchangeParts, question: Question): Exchange {
  const { chatId, text, replacing = [], signal } = question;
  const parts: Part[] = [];
  const ids: number[] = [];
  let length = 0;
  let calledTool = false;

  const history = chats.history(chatId, replacing);
  const stored = Promise.all([history, question.committed]).then(async () => {
    ids.push(await chats.append(chatId, { role: 'user', text }, replacing));
  });
  let writes = stored;
  // Whoever awaits a write learns of its failure; a draft that is dropped has nobody waiting.
  writes.catch(() => {});

  /** Writes go in order, and none before the owner's words. */
  function write(work: () => Promise<unknown>): Promise<void> {
    writes = writes.then(async () => void (await work()));
    return writes;
  }

  async function save(part: Part, kept: string): Promise<void> {
    if (part.id !== undefined) return chats.rewrite(part.id, kept.trim());
    if (!kept.trim()) return;
    part.id = await chats.append(chatId, { role: 'assistant', text: kept.trim(), untrusted: part.untrusted });
    ids.push(part.id);
  }

  async function* run(): AsyncIterable<AgentEvent> {
    let part: Part | undefined;
    let running: number | undefined;
    for await (const event of agent.run({
      scope: { audience: 'owner', bot, sessionId: chatId, ...question.client },
      instructions: await instructions(),
      messages: [...(await history), { role: 'user', text }],
      maxSteps: MAX_STEPS,
      signal,
      beforeTool: async (pending) => (pending.needsApproval ? question.approve(pending) : true),
    })) {
      if (event.type === 'text') {
        signal.throwIfAborted();
        const piece = part ? event.text : event.text.trimStart().replace(/^(?=.)/s, length ? ' ' : '');
        if (!piece) continue;
        if (!part) parts.push({ offset: length, text: '', untrusted: event.untrusted });
        part = parts.at(-1) as Part;
        part.text += piece;
        length += piece.length;
        yield { type: 'text', text: piece };
        continue;
      }
      if (event.type === 'reply') {
        signal.throwIfAborted();
        const finished = part;
        part = undefined;
        calledTool ||= event.message.calls !== undefined;
        if (!length && !calledTool) throw new ModelError('generic', 'The model sent an empty reply. Please try again.');
        yield event;
        signal.throwIfAborted();
        await write(async () => finished && save(finished, finished.text));
        continue;
      }
      await write(async () => {
        const { call } = event;
        if (event.type === 'tool_start') running = await chats.append(chatId, { role: 'tool', text: UNFINISHED, call });
        else if (event.status === 'refused')
          await chats.append(chatId, { role: 'tool', text: event.message.text, call });
        else await chats.rewrite(running as number, event.message.text, event.message.untrusted);
      });
      yield event;
    }
  }

  return {
    stored,
    events: run(),
    keep: (characters) =>
      write(async () => {
        for (const part of parts) {
          const heard = part.text.slice(0, Math.max(0, characters - part.offset));
          if (heard !== part.text || part.id === undefined) await save(part, heard);
        }
      }),
    replaceable: () => (calledTool ? undefined : ids),
  };
}
