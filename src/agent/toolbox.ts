import type { Access, Scope } from './audiences.ts';
import type { Message } from './language-model.ts';
import type { Tool } from './tool.ts';

/** A piece of a prompt. It is left out for an audience without its access. */
export type Instruction = {
  access: Access;
  text: string;
  /** It is one of Beckon's own prompts with nothing filled in, so a copy may outlast whatever the owner deletes. */
  builtIn?: true;
} & (
  | { perTurn?: false; untrusted?: false }
  /** It changes from turn to turn, so it goes just before the latest message and leaves the rest cacheable. */
  | { perTurn: true; untrusted?: boolean }
);

/** The run that is about to begin. */
export interface Occasion {
  scope: Scope;
  /** The last user message is what is being asked; it is empty when the model is only being warmed. */
  messages: Message[];
  contextTokens: number;
}

/** What one capability offers to the agent. Both calls come before every reply, so they must be quick. */
export interface Toolbox {
  /** The agent removes those that the audience may not use. */
  tools(occasion: Occasion): Tool[] | Promise<Tool[]>;
  notes?(occasion: Occasion): Instruction[] | Promise<Instruction[]>;
}
