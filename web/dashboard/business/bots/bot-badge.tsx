import type { ReactNode } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import { Badge } from '../../kit/badge.tsx';

export function BotBadge({ bot }: { bot: Bot }): ReactNode {
  if (bot.companion) return <Badge tone="accent">Your companion</Badge>;
  return bot.public_chat ? <Badge tone="good">Open to visitors</Badge> : <Badge>Closed to visitors</Badge>;
}
