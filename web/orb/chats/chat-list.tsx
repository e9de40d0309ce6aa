import { type ReactNode, useState } from 'react';
import type { Session } from '../../../src/protocol/sessions.ts';
import { Problem } from '../../shared/problem.tsx';
import { request } from '../../shared/request.ts';
import { ChatRow } from './chat-row.tsx';
import { useLatest } from './use-latest.ts';

interface Props {
  liveId?: string;
  revision: number;
  onResumed(): void;
}

export function ChatList({ liveId, revision, onResumed }: Props): ReactNode {
  const [edits, setEdits] = useState(0);
  const [refusal, setRefusal] = useState<string>();
  const { items: chats = [], problem, showOlder } = useLatest<Session>('/v1/dashboard/chats', revision + edits);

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
        {chats.map((chat) => (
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
      {showOlder && (
        <button type="button" className="button" onClick={showOlder}>
          Show older chats
        </button>
      )}
    </div>
  );
}
