import { CircleAlert, CirclePause, Inbox, type LucideIcon, Send, ShieldCheck, Sparkle } from 'lucide-react';
import { MOST_COUNTED, type Overview, type Waiting } from '../../../../src/protocol/dashboard.ts';
import type { Status } from '../../../../src/protocol/status.ts';
import type { Tone } from '../../kit/badge.tsx';
import { counted } from '../counted.ts';

export interface Concern {
  icon: LucideIcon;
  tone: Tone;
  title: string;
  detail: string;
  /** Where it is dealt with. */
  path: string;
}

const areWaiting = (count: number, noun: string): string =>
  `${count >= MOST_COUNTED ? 'At least ' : ''}${counted(count, noun)} ${count === 1 ? 'is' : 'are'} waiting`;

/** What needs the owner, the most pressing first. */
export function concernsOf(status: Status, waiting: Waiting, overview: Overview): Concern[] {
  const concerns: Concern[] = [];
  const add = (icon: LucideIcon, tone: Tone, title: string, detail: string, path: string): number =>
    concerns.push({ icon, tone, title, detail, path });

  if (!status.configured) {
    add(Sparkle, 'bad', 'The mind is not set up', `${status.provider} still needs a key or an address.`, '/settings');
  } else if (status.models.error) add(CircleAlert, 'bad', status.models.stage, status.models.error, '/settings');
  if (waiting.visitors)
    add(Inbox, 'warn', areWaiting(waiting.visitors, 'visitor'), 'For a person to answer.', '/inbox');
  if (waiting.approvals) {
    add(
      ShieldCheck,
      'warn',
      areWaiting(waiting.approvals, 'approval'),
      'A run cannot go on until you decide.',
      '/approvals',
    );
  }
  for (const { id, bot_id, name, reason } of overview.paused_triggers) {
    add(CirclePause, 'bad', `“${name}” is paused`, reason, `/triggers/${bot_id}/${id}`);
  }
  for (const { bot_id, bot_name, count } of overview.failed_runs) {
    add(
      CircleAlert,
      'bad',
      `${counted(count, 'run')} failed`,
      `${bot_name}, today and yesterday.`,
      `/runs?bot=${bot_id}&status=failed`,
    );
  }
  for (const { bot_id, bot_name, count } of overview.failed_deliveries) {
    const path = `/deliveries?bot=${bot_id}&status=failed`;
    add(Send, 'bad', `${counted(count, 'event')} could not be delivered`, `${bot_name}, in the last seven days.`, path);
  }
  if (status.first_run) {
    add(
      Sparkle,
      'accent',
      'Choose a mind',
      'The small built-in one is answering. A larger one is better with tools.',
      '/settings',
    );
  }
  return concerns;
}
