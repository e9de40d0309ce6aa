import { LayoutDashboard, MessagesSquare, Settings2, SquarePen } from 'lucide-react';
import { type ReactNode, useEffect, useState, useSyncExternalStore } from 'react';
import './app.css';
import { IconButton } from '../shared/icon-button.tsx';
import { ChatsDrawer } from './chats/chats-drawer.tsx';
import { ApprovalCard } from './parts/approval-card.tsx';
import { Composer } from './parts/composer.tsx';
import { ImportOffer } from './parts/import-offer.tsx';
import { Notices } from './parts/notices.tsx';
import { PopOut } from './parts/pop-out.tsx';
import { SecretCard } from './parts/secret-card.tsx';
import { Stage } from './parts/stage.tsx';
import { Toasts } from './parts/toasts.tsx';
import { type SettingsReason, SettingsSheet } from './settings/settings-sheet.tsx';
import type { Companion } from './state/create-companion.ts';

/** As in app.css: from this width a panel stands beside the orb rather than in its place. */
const WIDE = '(min-width: 56rem)';

export function App({ companion }: { companion: Companion }): ReactNode {
  const state = useSyncExternalStore(companion.subscribe, companion.state);
  const { conversation, status } = state;
  const [panel, setPanel] = useState<'chats' | SettingsReason>();
  const inSettings = panel !== undefined && panel !== 'chats';
  const close = (): void => setPanel(undefined);

  const firstRun = status?.first_run === true;
  useEffect(() => {
    if (firstRun && matchMedia(WIDE).matches) setPanel((open) => open ?? 'welcome');
  }, [firstRun]);

  useEffect(() => {
    if (conversation.error?.kind === 'auth') setPanel('key');
  }, [conversation.error]);

  const asking = conversation.approvals.length > 0;
  const muted = state.muted && status?.voice;
  useEffect(() => {
    document.title = asking ? 'Approve? · Beckon' : muted ? 'Muted · Beckon' : 'Beckon';
  }, [asking, muted]);

  return (
    <div className="app">
      <header className="bar">
        <h1>Beckon</h1>
        <p className="chat-name hint" dir="auto">
          {conversation.session?.name}
        </p>
        <PopOut companion={companion} state={state} />
        <IconButton icon={SquarePen} label="New chat" onClick={companion.newChat} />
        <IconButton
          icon={MessagesSquare}
          label="Chats"
          aria-expanded={panel === 'chats'}
          onClick={() => setPanel(panel === 'chats' ? undefined : 'chats')}
        />
        <IconButton
          icon={Settings2}
          label="Settings"
          aria-expanded={inSettings}
          onClick={() => setPanel(inSettings ? undefined : 'settings')}
        />
        {/* A tab of its own, so that the conversation goes on. */}
        <a
          className="icon-button"
          href="/dashboard.html"
          target="beckon-dashboard"
          aria-label="Dashboard"
          title="Dashboard"
        >
          <LayoutDashboard />
        </a>
      </header>
      <main>
        <Stage companion={companion} state={state} />
        <div className="dock">
          <div className="dock-cards">
            {conversation.approvals.map((approval) => (
              <ApprovalCard key={approval.request_id} approval={approval} onAnswer={companion.answer} />
            ))}
            {conversation.secrets.map((secret) => (
              <SecretCard key={secret.id} secret={secret} onDismiss={() => companion.dismissSecret(secret.id)} />
            ))}
            <ImportOffer onImported={companion.refreshStatus} />
            <Notices companion={companion} state={state} onOpenSettings={inSettings ? undefined : setPanel} />
          </div>
          <Composer companion={companion} state={state} />
        </div>
      </main>
      {panel === 'chats' && <ChatsDrawer conversation={conversation} onClose={close} />}
      {inSettings && (
        <SettingsSheet
          key={panel}
          companion={companion}
          reason={panel}
          onClose={close}
          onSaved={() => {
            companion.dismissError();
            void companion.refreshStatus();
          }}
        />
      )}
      <Toasts toasts={conversation.toasts} onDismiss={companion.dismissToast} />
    </div>
  );
}
