import type { Slot } from '../models/slot.ts';
import type { Settings } from '../settings/settings.ts';
import { type AgentEvent, agentLoop, type Loop } from './agent-loop.ts';
import { askModel } from './ask-model.ts';
import type { Scope } from './audiences.ts';
import { fitContext } from './fit-context.ts';
import type { LanguageModel, Message, ModelRequest } from './language-model.ts';
import type { Tool } from './tool.ts';
import { mayAccess } from './tool-gate.ts';
import type { Instruction, Occasion, Toolbox } from './toolbox.ts';

export interface Brief {
  scope: Scope;
  instructions: Instruction[];
  messages: Message[];
  /** For everything but the live conversation, to which the embedded model gives way. */
  background?: boolean;
}

export interface Agent {
  /** Adds what a capability offers. */
  equip(toolbox: Toolbox): void;
  run(brief: Brief & Pick<Loop, 'maxSteps' | 'signal' | 'beforeTool'>): AsyncIterable<AgentEvent>;
  /** Prepares the model for a run that will begin like this. */
  warm(brief: Brief): Promise<void>;
  /** One background reply to one message, with no tools and nothing added. */
  complete(task: { system: string; text: string; maxOutputTokens: number }, signal: AbortSignal): Promise<string>;
  /** Every tool that this bot has, for any audience, whether it is set up or not. */
  catalogue(bot: Scope['bot']): Promise<Tool[]>;
}

const MAX_OUTPUT_TOKENS = 4096;

const joined = (instructions: Instruction[]): string => instructions.flatMap(({ text }) => text || []).join('\n\n');

/** The one place where a run's prompt and tools are put together, and so where the audience's fence stands. */
export function createAgent(slot: Slot<LanguageModel>, settings: Settings): Agent {
  const toolboxes: Toolbox[] = [];

  async function gather<Item>(from: (toolbox: Toolbox) => Item[] | Promise<Item[]> | undefined): Promise<Item[]> {
    return (await Promise.all(toolboxes.map(from))).flatMap((items) => items ?? []);
  }

  async function prepare(
    brief: Brief,
    model: LanguageModel,
  ): Promise<Pick<Loop, 'request' | 'tools' | 'untrustedAside'>> {
    const { scope, background } = brief;
    const occasion: Occasion = { scope, messages: brief.messages, contextTokens: model.contextTokens };
    const [allTools, notes] = await Promise.all([
      gather((toolbox) => toolbox.tools(occasion)),
      gather((toolbox) => toolbox.notes?.(occasion)),
    ]);
    // Providers refuse two tools of one name, so the first to be equipped keeps it.
    const names = new Set<string>();
    const tools = allTools.filter((tool) => !names.has(tool.name) && names.add(tool.name) && mayAccess(scope, tool));
    const instructions = [...brief.instructions, ...notes].filter((instruction) => mayAccess(scope, instruction));
    const passing = instructions.filter(({ text, perTurn }) => text && perTurn);
    const aside: Message[] = passing.length
      ? [{ role: 'user', text: joined(passing), aside: true, untrusted: passing.some(({ untrusted }) => untrusted) }]
      : [];
    const latest = brief.messages.findLastIndex(({ role }) => role === 'user');
    const standing = instructions.filter(({ text, perTurn }) => text && !perTurn);
    const firstOther = standing.findIndex(({ builtIn }) => !builtIn);
    const request: ModelRequest = {
      system: joined(standing),
      openSystem: joined(firstOther < 0 ? standing : standing.slice(0, firstOther)),
      messages: brief.messages.toSpliced(Math.max(0, latest), 0, ...aside),
      tools: tools
        .filter(({ unavailable, unlisted }) => !unavailable && !unlisted)
        .map(({ name, description, parameters }) => ({ name, description, parameters })),
      maxOutputTokens: Math.min(MAX_OUTPUT_TOKENS, Math.floor(model.contextTokens / 8)),
      background,
    };
    return { request, tools, untrustedAside: aside[0]?.untrusted };
  }

  return {
    equip: (toolbox) => void toolboxes.push(toolbox),
    async *run(brief) {
      const { engine: model, release } = await slot.lease(brief.signal);
      try {
        yield* agentLoop({ ...brief, ...(await prepare(brief, model)), model, mode: () => settings.get('HITL_MODE') });
      } finally {
        release();
      }
    },
    async warm(brief) {
      const model = slot.peek();
      if (!model) return;
      const { request } = await prepare({ ...brief, messages: [...brief.messages, { role: 'user', text: '' }] }, model);
      await model.warm({ ...request, messages: fitContext(request, model.contextTokens).messages.slice(0, -1) });
    },
    complete: ({ system, text, maxOutputTokens }, signal) =>
      slot.use(async (model) => {
        const request: ModelRequest = {
          system,
          messages: [{ role: 'user', text }],
          tools: [],
          maxOutputTokens,
          background: true,
          chore: true,
        };
        const events = await Array.fromAsync(askModel(model, request, signal));
        return events.map((event) => (event.type === 'text' ? event.text : '')).join('');
      }, signal),
    catalogue: (bot) =>
      gather((toolbox) => toolbox.tools({ scope: { audience: 'owner', bot }, messages: [], contextTokens: 0 })),
  };
}
