import { Bell } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Notification } from '../../../src/protocol/notifications.ts';
import { inWords } from '../../shared/in-words.ts';
import { request } from '../../shared/request.ts';
import { ActionButton } from '../kit/action-button.tsx';
import { Badge, type Tone } from '../kit/badge.tsx';
import { Empty } from '../kit/empty.tsx';
import { Field } from '../kit/field.tsx';
import { Page } from '../kit/page.tsx';
import { Paged } from '../kit/paged.tsx';
import { useFilter, withQuery } from '../kit/route.ts';
import { Time } from '../kit/time.tsx';

const NOTIFICATIONS = '/v1/dashboard/notifications';

/** Those that ask for something, and where it is done. */
const FOLLOW_UPS: Record<string, [tone: Tone, path: string, words: string]> = {
  escalation: ['warn', '/inbox', 'Open the inbox'],
  approval: ['warn', '/approvals', 'See approvals'],
  trigger_paused: ['bad', '/triggers', 'See triggers'],
  delivery_failed: ['bad', '/deliveries', 'See deliveries'],
  budget_spent: ['warn', '/bots', 'See bots'],
};

function Entry({ notification: { id, kind, text, read, created_at } }: { notification: Notification }): ReactNode {
  const [tone, path, words] = FOLLOW_UPS[kind] ?? [];
  return (
    <li data-unread={!read}>
      <div>
        <p className="prose" dir="auto">
          {!read && <span className="unseen">Unread: </span>}
          {text}
        </p>
        <p className="row hint">
          <Badge tone={tone}>{inWords(kind)}</Badge>
          <Time at={created_at} />
          {path && <a href={`#${path}`}>{words}</a>}
        </p>
      </div>
      {!read && (
        <ActionButton
          label="Mark read"
          about={text.slice(0, 60)}
          onClick={() => request('POST', `${NOTIFICATIONS}/${id}/read`)}
        />
      )}
    </li>
  );
}

export function NotificationsPage(): ReactNode {
  const [unread, setUnread] = useFilter('unread');
  return (
    <Page
      title="Notifications"
      lead="What Beckon has had to tell you. It also says these aloud when you are there."
      actions={<ActionButton label="Mark all read" onClick={() => request('POST', `${NOTIFICATIONS}/read`)} />}
    >
      <Field
        label="Unread only"
        type="checkbox"
        checked={!!unread}
        onChange={({ target }) => setUnread(target.checked ? 'true' : '')}
      />
      <Paged<Notification>
        path={withQuery(NOTIFICATIONS, { unread })}
        topics={['notifications']}
        empty={
          <Empty icon={Bell} title={unread ? 'Nothing unread' : 'No notifications yet'}>
            Reminders, the results of triggers and visitors who ask for a person all arrive here.
          </Empty>
        }
      >
        {(items) => (
          <ul className="entries sheet notifications">
            {items.map((item) => (
              <Entry key={item.id} notification={item} />
            ))}
          </ul>
        )}
      </Paged>
    </Page>
  );
}
