import type { SessionStatus } from '../protocol/support.ts';

/** Who has a conversation. Only an escalated one has an assignee. */
interface Standing {
  status: SessionStatus;
  assignee: string | null;
}

export type Move =
  | { type: 'visitor_writes' }
  | { type: 'escalate' }
  | { type: 'take_over'; operator: string; force?: boolean }
  | { type: 'operator_writes'; operator: string }
  | { type: 'resolve' };

export type Effect = 'ask_bot' | 'escalated' | 'joined' | 'visitor_message' | 'resolved';

/** What a move leads to, or `taken` when another operator has the conversation. */
export function handover(standing: Standing, move: Move): { next: Standing; effects: Effect[] } | 'taken' {
  const { status, assignee } = standing;
  const unchanged = { next: standing, effects: [] };
  const opening: Effect[] = status === 'escalated' ? [] : ['escalated'];

  switch (move.type) {
    case 'visitor_writes':
      if (status === 'escalated') return { next: standing, effects: ['visitor_message'] };
      return { next: { status: 'bot', assignee: null }, effects: ['ask_bot'] };
    case 'escalate':
      return { next: { status: 'escalated', assignee }, effects: opening };
    case 'resolve':
      return status === 'resolved'
        ? unchanged
        : { next: { status: 'resolved', assignee: null }, effects: ['resolved'] };
    case 'operator_writes':
      if (assignee !== null) return unchanged;
      break;
    case 'take_over':
      if (assignee === move.operator) return unchanged;
      if (assignee !== null && !move.force) return 'taken';
  }
  return { next: { status: 'escalated', assignee: move.operator }, effects: [...opening, 'joined'] };
}
