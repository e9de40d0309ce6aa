import type { Bot } from '../protocol/bots.ts';
import type { Instruction } from './toolbox.ts';

/** The companion's instructions are the owner's private words; another bot's are written for its audience. */
export const botInstructions = ({ companion, instructions }: Bot): Instruction => ({
  access: companion ? 'private' : 'open',
  text: instructions,
});
