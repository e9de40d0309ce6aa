import type { ReactNode } from 'react';
import { inWords } from '../../shared/in-words.ts';

export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'accent';

const STATUSES: Record<string, string[]> = {
  good: ['done', 'delivered', 'connected', 'ready', 'active', 'enabled', 'on'],
  warn: ['waiting', 'paused', 'pending', 'interrupted', 'refused'],
  bad: ['failed', 'error'],
  accent: ['running', 'started', 'connecting', 'indexing', 'processing'],
};

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

/** A status as the API gives it, in words and in its usual colour. */
export function StatusBadge({ status }: { status: string }): ReactNode {
  const tone = Object.keys(STATUSES).find((name) => STATUSES[name]?.includes(status));
  return <Badge tone={tone as Tone | undefined}>{inWords(status)}</Badge>;
}
