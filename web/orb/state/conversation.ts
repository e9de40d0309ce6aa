import type { Expression, ServerEvent } from '../../../src/protocol/frames.ts';

type EventOf<Type> = Extract<ServerEvent, { type: Type }>;

export type Approval = EventOf<'confirmation_request'> & { askedAt: number };
export type Toast = { key: number; kind: string; text: string };

/** What the page shows of the talk: the latest exchange, and whatever awaits the owner. */
export interface Conversation {
  session?: { id: string; name: string };
  phase: 'idle' | 'thinking' | 'speaking';
  expression: Expression;
  /** Words still being spoken. */
  partial: string;
  heard: string;
  /** The reply, as far as it has been played. */
  phrases: string[];
  interrupted: boolean;
  tools: string[];
  approvals: Approval[];
  toasts: Toast[];
  /** Each is sent only once, so only the owner takes it off the page. */
  secrets: EventOf<'secret'>[];
  error?: EventOf<'error'>;
  /** Grows whenever the stored chat may have changed. */
  revision: number;
}

const MAX_TOASTS = 3;
const noExchange = { partial: '', heard: '', phrases: [], interrupted: false, error: undefined };
const noTurn = { phase: 'idle' as const, tools: [] };

export const emptyConversation: Conversation = {
  ...noExchange,
  ...noTurn,
  expression: 'normal',
  approvals: [],
  toasts: [],
  secrets: [],
  revision: 0,
};

/** The server ends a turn, and denies what it had asked, when the connection drops. */
export function disconnect(state: Conversation): Conversation {
  return { ...state, ...noTurn, partial: '', approvals: [] };
}

export function closeApproval(state: Conversation, id: string): Conversation {
  return { ...state, approvals: state.approvals.filter((approval) => approval.request_id !== id) };
}

/** Returns the same object for an event that changes nothing on the page. */
export function applyEvent(state: Conversation, event: ServerEvent, now: number): Conversation {
  const revision = state.revision + 1;
  // A reply that nobody asked for, such as a spoken notification, must not appear under the last question.
  const inTurn: Conversation = state.phase === 'idle' ? { ...state, ...noExchange, phase: 'thinking' } : state;
  switch (event.type) {
    case 'session': {
      const switched = state.session && state.session.id !== event.session_id;
      return { ...state, ...(switched && noExchange), session: { id: event.session_id, name: event.name }, revision };
    }
    case 'partial_transcript':
      return { ...state, partial: event.text };
    case 'transcript':
      return { ...state, ...noExchange, heard: event.text, phase: 'thinking', revision };
    case 'thinking_start':
      return inTurn;
    case 'audio_start':
      return { ...inTurn, expression: event.expression };
    case 'caption':
      return { ...state, phase: 'speaking', phrases: [...state.phrases, event.text] };
    case 'tool_status': {
      if (event.status === 'running') return { ...state, tools: [...state.tools, event.tool] };
      const finished = state.tools.indexOf(event.tool);
      return { ...state, tools: state.tools.filter((_, index) => index !== finished) };
    }
    case 'confirmation_request':
      return { ...state, approvals: [...state.approvals, { ...event, askedAt: now }] };
    case 'confirmation_timeout':
      return closeApproval(state, event.request_id);
    case 'audio_end':
      return { ...state, ...noTurn, revision };
    case 'interrupt':
      return { ...state, ...noTurn, interrupted: true, revision };
    case 'error':
      return { ...state, ...noTurn, error: event, revision };
    case 'notification': {
      const toast = { key: revision, kind: event.kind, text: event.text };
      return { ...state, toasts: [...state.toasts, toast].slice(-MAX_TOASTS), revision };
    }
    case 'secret':
      return { ...state, secrets: [...state.secrets, event] };
    default:
      return state;
  }
}
