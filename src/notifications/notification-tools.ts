import { z } from 'zod';
import { defineTool } from '../agent/tool.ts';
import type { Toolbox } from '../agent/toolbox.ts';
import type { Commit } from '../db/group-commit.ts';
import type { Notifications } from './notifications.ts';

export function notificationTools(notifications: Notifications, commit: Commit): Toolbox {
  const notify = defineTool({
    name: 'notify_owner',
    description: 'Tells the owner something, in a sentence or two that will be read aloud.',
    access: 'business',
    input: z.object({ text: z.string().trim().min(1).max(8000) }),
    async run({ text }, { scope }) {
      await (scope.commit ?? commit)((trx) => notifications.notify(trx, 'message', text));
      return 'The owner has been notified.';
    },
  });
  const read = defineTool({
    name: 'read_notifications',
    description: "Lists the owner's latest notifications.",
    access: 'private',
    untrusted: true,
    input: z.object({}),
    intent: () => 'read your notifications',
    async run() {
      const { items } = await notifications.list({ limit: 20 });
      return (
        items.map(({ created_at, kind, text }) => `${created_at} (${kind}): ${text}`).join('\n') || 'There are none.'
      );
    },
  });
  // The owner is already listening to a run of their own.
  return { tools: ({ scope }) => [{ ...notify, unlisted: scope.audience === 'owner' }, read] };
}
