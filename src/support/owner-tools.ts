import { z } from 'zod';
import { defineTool, type Tool } from '../agent/tool.ts';
import type { Toolbox } from '../agent/toolbox.ts';
import type { Core } from '../core.ts';
import { operatorMessage, type SessionSummary } from '../protocol/support.ts';
import { type Conversations, OWNER } from './conversations.ts';
import { formatTranscript } from './format-transcript.ts';
import { getSession, lastSaid, nameOf, type Session } from './session-rows.ts';
import { summarise } from './summarise.ts';

const MOST_LISTED = 20;
const MESSAGES_READ = 20;

const which = z.object({
  session_id: z.string().optional().describe('From list_waiting_visitors. Not needed when only one is waiting.'),
});
type Which = z.output<typeof which>;

function describe({ session_id, bot_name, visitor, assignee, waiting_since, preview }: SessionSummary): string {
  const who = visitor?.name ? `${visitor.name} (${visitor.verified ? 'verified' : 'unverified'})` : 'A visitor';
  const minutes = waiting_since && Math.round((Date.now() - Date.parse(waiting_since)) / 60_000);
  const facts = [waiting_since ? `waiting ${minutes} min` : 'answered', assignee && `with ${assignee}`].filter(Boolean);
  return `${who} at ${bot_name}, ${facts.join(', ')}. Last message: ${JSON.stringify(preview)} (session_id ${session_id})`;
}

/** Lets the owner ask who is waiting, dictate a reply and resolve. */
export function ownerTools({ db, bus, bots }: Core, conversations: Conversations): Toolbox {
  let anyPublic: boolean | undefined;
  bus.subscribe('bots', () => {
    anyPublic = undefined;
  });

  const handedOver = (): Promise<Session[]> =>
    db
      .selectFrom('visitor_sessions')
      .selectAll()
      .where('status', '=', 'escalated')
      .orderBy((row) => row('waiting_since', 'is', null))
      .orderBy('waiting_since')
      .limit(MOST_LISTED + 1)
      .execute();

  const sessionOf = ({ session_id = '' }: Which): Promise<Session> => getSession(db, session_id);

  const list = defineTool({
    name: 'list_waiting_visitors',
    description: 'Lists the website visitors who are waiting for a person.',
    access: 'private',
    untrusted: true,
    input: z.object({}),
    intent: () => 'see who is waiting',
    async run() {
      const sessions = await handedOver();
      const lines = (await summarise(bots, sessions.slice(0, MOST_LISTED))).map(describe);
      if (sessions.length > MOST_LISTED) lines.push('More are in the inbox.');
      return lines.join('\n') || 'Nobody is waiting.';
    },
  });

  // Their schemas are built once, since the tools are put together before every spoken reply.
  const read = defineTool({
    name: 'read_visitor_chat',
    description: "Reads a visitor's conversation.",
    access: 'private',
    untrusted: true,
    input: which,
    run: async (args) =>
      formatTranscript(await lastSaid(db, (await sessionOf(args)).id, MESSAGES_READ)) || 'They have written nothing.',
  });
  const reply = defineTool({
    name: 'reply_to_visitor',
    description: "Sends the owner's reply to a visitor.",
    access: 'answer_visitor',
    input: which.extend({ text: operatorMessage.shape.text }),
    async run(args) {
      await conversations.operatorWrites(await sessionOf(args), OWNER, { text: args.text });
      return 'The reply was sent.';
    },
  });
  const resolve = defineTool({
    name: 'resolve_visitor_chat',
    description: "Closes a visitor's request.",
    access: 'answer_visitor',
    input: which,
    async run(args) {
      await conversations.move(await sessionOf(args), { type: 'resolve' });
      return 'The request is closed.';
    },
  });

  /** Settles which visitor is meant before the owner is asked, so that a yes cannot reach someone who came later. */
  function aimed(tool: Tool, open: Session[], intent: (who: string, args: { text?: string }) => string): Tool {
    const waiting = open.filter(({ waiting_since }) => waiting_since);
    const [only, another] = waiting.length ? waiting : open;
    return {
      ...tool,
      parse(raw) {
        const args = tool.parse(raw) as Which;
        const session_id = args.session_id || (another ? undefined : only?.id);
        if (session_id) return { ...args, session_id };
        throw new Error(only ? 'Give a session_id from list_waiting_visitors.' : 'Nobody is waiting.');
      },
      intent(args: Which & { text?: string }) {
        const session = open.find(({ id }) => id === args.session_id);
        return intent(session ? nameOf(session) : 'a visitor', args);
      },
    };
  }

  return {
    async tools({ scope }) {
      if (scope.audience === 'visitor' || scope.audience === 'caller') return [];
      // Nodes compare the tools of no bot. These come and go with stored data, and are no difference between nodes.
      if (!scope.bot.id) return [];
      anyPublic ??= (await bots.list({ limit: 1000 })).items.some(({ public_chat }) => public_chat);
      const open = await handedOver();
      if (!anyPublic && !open.length) return [];
      return [
        list,
        aimed(read, open, (who) => `read the chat with ${who}`),
        aimed(reply, open, (who, { text }) => `reply to ${who}: “${text}”`),
        aimed(resolve, open, (who) => `close the chat with ${who}`),
      ];
    },
  };
}
