import {
  Bell,
  Blocks,
  BookOpen,
  Bot,
  Brain,
  Inbox,
  KeyRound,
  LayoutGrid,
  ListChecks,
  type LucideIcon,
  MessagesSquare,
  Send,
  Settings2,
  ShieldCheck,
  Webhook,
  Zap,
} from 'lucide-react';

/** The navigation, by group. An entry is current for its own path and all below it. */
export const sections: [group: string, entries: [path: string, name: string, icon: LucideIcon][]][] = [
  [
    '',
    [
      ['/', 'Overview', LayoutGrid],
      ['/notifications', 'Notifications', Bell],
    ],
  ],
  [
    'Companion',
    [
      ['/chats', 'Chats', MessagesSquare],
      ['/memory', 'Memory', Brain],
      ['/apps', 'Apps and tools', Blocks],
    ],
  ],
  [
    'Automation',
    [
      ['/triggers', 'Triggers', Zap],
      ['/runs', 'Runs', ListChecks],
      ['/approvals', 'Approvals', ShieldCheck],
      ['/actions', 'Actions', Webhook],
    ],
  ],
  [
    'Support',
    [
      ['/inbox', 'Inbox', Inbox],
      ['/bots', 'Bots', Bot],
      ['/knowledge', 'Knowledge', BookOpen],
      ['/deliveries', 'Deliveries', Send],
    ],
  ],
  [
    'System',
    [
      ['/keys', 'Keys', KeyRound],
      ['/settings', 'Settings', Settings2],
    ],
  ],
];
