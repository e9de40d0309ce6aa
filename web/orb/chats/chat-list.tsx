import { type ReactNode, useState } from 'react';
import type { Session } from '../../../src/protocol/sessions.ts';
import { Problem } from '../../shared/problem.tsx';
import { request } from '../../shared/request.ts';
import { useResource } from '../../shared/use-resource.ts';
import { ChatRow } from './chat-row.tsx';

const PAGE_SIZE = 100;

interface Props {
  liveId?: string;
  revision: number;
  onResumed(): void;
}

export function ChatList({ liveId, revision, onResumed }: Props): ReactNode {
  const [edits, setEdits] = useState(0);
  const [shown, setShown] = useState(PAGE_SIZE);
  const [refusal, setRefusal] = useState<string>();
  const { data: chats = [], problem } = useResource<Session[]>('/api/sessions', revision + edits);

  async function change(method: string, path: string, body?: unknown): Promise<boolean> {
    const message = await request(method, `/api/sessions/${path}`, body).then(
      () => undefined,
      (error: Error) => error.message,
    );
    setRefusal(message);
    setEdits((count) => count + 1);
    return message === undefined;
  }

  return (
    <div className="panel-body">
      <Problem>{refusal ?? problem}</Problem>
      <ul className="chats">
        {chats.slice(0, shown).map((chat) => (
          <ChatRow
            key={chat.id}
            chat={chat}
            live={chat.id === liveId}
            onResume={async () => (chat.id === liveId || (await change('POST', `${chat.id}/resume`))) && onResumed()}
            onRename={(name) => change('PUT', chat.id, { name })}
            onDelete={() => change('DELETE', chat.id)}
          />
        ))}
      </ul>
      {chats.length > shown && (
        <button type="button" className="button" onClick={() => setShown(shown + PAGE_SIZE)}>
          Show older chats
        </button>
      )}
    </div>
  );
}
