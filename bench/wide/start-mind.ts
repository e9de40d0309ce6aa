import { LLMock } from '@copilotkit/aimock';

/** Words in a message that make the stand-in model do something other than answer. */
export const CUES = { fail: 'Fail this.', askApproval: 'Keep this as a fact.', createTrigger: 'Set up a trigger.' };

/** A model that answers at once, so that only Beckon's own work is timed. It also receives events, and refuses them. */
export async function startMind(): Promise<string> {
  const mind = new LLMock({ port: 0 });
  const calling = (name: string, args: object) => ({ toolCalls: [{ name, arguments: JSON.stringify(args) }] });
  mind.on({ predicate: ({ messages }) => messages.at(-1)?.role === 'tool' }, { content: 'Done.' });
  mind.onMessage(CUES.fail, { error: { message: 'No.' }, status: 400 });
  mind.onMessage(CUES.askApproval, calling('manage_memory', { action: 'add', fact: 'I run a shop.' }));
  mind.onMessage(CUES.createTrigger, calling('create_trigger', { name: 'Built', task: 'Note it.' }));
  mind.on({ predicate: () => true }, { content: 'Done.' });
  return mind.start();
}
