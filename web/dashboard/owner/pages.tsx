import type { PageRoute } from '../kit/route.ts';
import { ConnectedPage } from './apps/connected-page.tsx';
import { ConnectionsPage } from './apps/connections-page.tsx';
import { ToolsPage } from './apps/tools-page.tsx';
import { ChatPage } from './chats/chat-page.tsx';
import { ChatsPage } from './chats/chats-page.tsx';
import { InboxPage } from './inbox-page.tsx';
import { KeysPage } from './keys-page.tsx';
import { MemoryPage } from './memory/memory-page.tsx';
import { NotificationsPage } from './notifications-page.tsx';
import { OverviewPage } from './overview/overview-page.tsx';
import { GeneralPage } from './settings/general-page.tsx';
import { ListeningPage } from './settings/listening-page.tsx';
import { MindPage } from './settings/mind-page.tsx';
import { SecretsPage } from './settings/secrets-page.tsx';
import { VoicePage } from './settings/voice-page.tsx';
import './owner.css';

export const ownerPages: PageRoute[] = [
  { path: '/', page: OverviewPage },
  { path: '/notifications', page: NotificationsPage },
  { path: '/chats', page: ChatsPage },
  { path: '/chats/:id', page: ChatPage },
  { path: '/memory', page: MemoryPage },
  { path: '/apps', page: ConnectionsPage },
  { path: '/apps/connected', page: ConnectedPage },
  { path: '/apps/tools', page: ToolsPage },
  { path: '/inbox', page: InboxPage },
  { path: '/keys', page: KeysPage },
  { path: '/settings', page: MindPage },
  { path: '/settings/voice', page: VoicePage },
  { path: '/settings/listening', page: ListeningPage },
  { path: '/settings/general', page: GeneralPage },
  { path: '/settings/secrets', page: SecretsPage },
];
