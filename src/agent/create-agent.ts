import type { Slot } from '../models/slot.ts';
import type { Settings } from '../settings/settings.ts';
import { type AgentEvent, agentLoop, type Loop } from './agent-loop.ts';
import type { Access, Scope } from './audiences.ts';
import { fitContext } from './fit-context.ts';
import type { LanguageModel, Message, ModelRequest } from './language-model.ts';
import type { Tool } from './tool.ts';
import { mayAccess } from './tool-gate.ts';

/** A piece of the system prompt. It is left out for an audience without its access. */
export interface Instruction {
  access: Access;
  text: string;
}

/** What one capability offers to the agent. */
export interface Toolbox {
  tools(scope: Scope): Tool[] | Promise<Tool[]>;
}

export interface Brief {
  scope: Scope;
  instructions: Instruction[];
  messages: Message[];
  background?: boolean;
}

export interface Agent {
  run(brief: Brief & Pick<Loop, 'maxSteps' | 'signal' | 'beforeTool'>): AsyncIterable<AgentEvent>;
  /** Prepares the model for a run that will begin like this. */
  warm(brief: Brief): Promise<void>;
}

export interface AgentParts {
  model: Slot<LanguageModel>;
  toolboxes: Toolbox[];
  settings: Settings;
}

const MAX_OUTPUT_TOKENS = 4096;

/** The one place where a run's prompt and tools are put together, and so where the audience's fence stands. */
export function createAgent({ model: slot, toolboxes, settings }: AgentParts): Agent {
  async function prepare(brief: Brief, model: LanguageModel): Promise<{ request: ModelRequest; tools: Tool[] }> {
    const { scope, messages, background } = brief;
    const offered = await Promise.all(toolboxes.map((toolbox) => toolbox.tools(scope)));
    const tools = offered.flat().filter((tool) => mayAccess(scope, tool));
    const instructions = brief.instructions.filter((instruction) => mayAccess(scope, instruction));
    const request: ModelRequest = {
      system: instructions.flatMap(({ text }) => text || []).join('\n\n'),
      messages,
      tools: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
      maxOutputTokens: Math.min(MAX_OUTPUT_TOKENS, Math.floor(model.contextTokens / 8)),
      background,
    };
    return { request, tools };
  }

  return {
    async *run(brief) {
      const { engine: model, release } = await slot.lease(brief.signal);
      try {
        yield* agentLoop({ ...brief, ...(await prepare(brief, model)), model, mode: () => settings.get('HITL_MODE') });
      } finally {
        release();
      }
    },
    async warm(brief) {
      if (!slot.status().ready) return;
      await slot.use(async (model) =>
        model.warm(fitContext((await prepare(brief, model)).request, model.contextTokens)),
      );
    },
  };
}
