import { type ReactNode, useState } from 'react';
import { Panel } from '../parts/panel.tsx';
import type { Conversation } from '../state/conversation.ts';
import { ChatList } from './chat-list.tsx';
import './chats.css';
import { Transcript } from './transcript.tsx';

export function ChatsDrawer({ conversation, onClose }: { conversation: Conversation; onClose(): void }): ReactNode {
  const [showAll, setShowAll] = useState(false);
  const { session, revision } = conversation;
  return (
    <Panel title="Chats" onClose={onClose}>
      <div className="segments">
        <button type="button" aria-pressed={!showAll} onClick={() => setShowAll(false)}>
          This chat
        </button>
        <button type="button" aria-pressed={showAll} onClick={() => setShowAll(true)}>
          All chats
        </button>
      </div>
      {showAll ? (
        <ChatList liveId={session?.id} revision={revision} onResumed={() => setShowAll(false)} />
      ) : (
        session && <Transcript key={session.id} sessionId={session.id} revision={revision} />
      )}
    </Panel>
  );
}
