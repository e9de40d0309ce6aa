import { MessagesSquare, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChatHit } from '../../../../src/protocol/search.ts';
import type { Session } from '../../../../src/protocol/sessions.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { Empty } from '../../kit/empty.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { Page } from '../../kit/page.tsx';
import { Paged } from '../../kit/paged.tsx';
import { useFilter, withQuery } from '../../kit/route.ts';
import { Table } from '../../kit/table.tsx';
import { Time } from '../../kit/time.tsx';
import { useLive } from '../../kit/use-live.ts';
import { counted } from '../counted.ts';
import { Marked } from '../marked.tsx';
import { SearchBox } from '../search-box.tsx';
import { talkIn } from './talk-in.ts';

function Matches({ query }: { query: string }): ReactNode {
  // Not live: a search makes the index catch up, which should not happen at each turn of a conversation.
  const hits = useLive<ChatHit[]>(withQuery('/api/search', { q: query, limit: '30' }));
  return (
    <Loaded of={hits}>
      {(found) => (
        <>
          <p className="unseen" role="status">
            {counted(found.length, 'chat')} found
          </p>
          {found.length === 0 ? (
            <Empty icon={SearchX} title="No chat matches">
              Try other words that were said in it.
            </Empty>
          ) : (
            <ul className="entries sheet">
              {found.map(({ session_id, name, text, at }) => (
                <li key={session_id} className="linked">
                  <div>
                    <a href={`#${withQuery(`/chats/${session_id}`, { at })}`}>{name}</a>
                    <p className="clamp excerpt" dir="auto">
                      <Marked text={text} query={query} lead={60} />
                    </p>
                  </div>
                  <span className="hint">
                    <Time at={at} />
                  </span>
                </li>
              ))}
            </ul>
          )}
        </>
      )}
    </Loaded>
  );
}

function AllChats(): ReactNode {
  return (
    <Paged<Session>
      path="/v1/dashboard/chats"
      topics={['sessions']}
      empty={
        <Empty icon={MessagesSquare} title="No chats yet">
          <a href="/">Talk to Beckon</a>, and every conversation will be kept here.
        </Empty>
      }
    >
      {(chats) => (
        <Table
          label="Chats"
          rows={chats}
          columns={{
            name: ({ id, name }) => (
              <a className="clamp" href={`#/chats/${id}`}>
                {name}
              </a>
            ),
            messages: ({ message_count }) => message_count.toLocaleString(),
            active: ({ last_active_at }) => <Time at={last_active_at} />,
          }}
          actions={({ id, name }) => <ActionButton label="Resume" about={name} onClick={() => talkIn(id)} />}
        />
      )}
    </Paged>
  );
}

export function ChatsPage(): ReactNode {
  const query = useFilter('q')[0].trim();
  return (
    <Page
      title="Chats"
      lead="Your conversations with Beckon. Visitors and callers never see them."
      actions={<ActionButton label="New chat" primary onClick={() => talkIn()} />}
    >
      <SearchBox label="Search what was said" />
      {query ? <Matches query={query} /> : <AllChats />}
    </Page>
  );
}
