import { LogOut } from 'lucide-react';
import { type ReactNode, useState, useSyncExternalStore } from 'react';
import { IconButton } from '../shared/icon-button.tsx';
import { remembered } from '../shared/remembered.ts';
import { forgetReplies } from './create-replies.ts';
import { Inbox } from './inbox.tsx';
import { KeyPrompt } from './key-prompt.tsx';

const forTab = remembered('sessionStorage', 'beckon-key');
const forDevice = remembered('localStorage', 'beckon-key');

function onAddressChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

function select(sessionId = ''): void {
  location.hash = sessionId;
}

/** The inbox as a page of its own, at `/inbox#SESSION_ID`. It asks for a key only if the server does. */
export function InboxPage(): ReactNode {
  const sessionId = useSyncExternalStore(onAddressChange, () => location.hash.slice(1));
  const [key, setKey] = useState(() => forTab.read() || forDevice.read());
  const [prompt, setPrompt] = useState<{ refused: boolean }>();

  function signIn(given: string, keep: boolean): void {
    (keep ? forDevice : forTab).write(given);
    setKey(given);
    setPrompt(undefined);
  }

  function askForKey(refused: boolean): void {
    for (const place of [forTab, forDevice]) place.write('');
    setPrompt({ refused });
  }

  function signOut(): void {
    forgetReplies();
    askForKey(false);
  }

  if (prompt) return <KeyPrompt refused={prompt.refused} onKey={signIn} />;
  return (
    <Inbox apiKey={key} sessionId={sessionId} onSelect={select} onKeyRefused={() => askForKey(key !== '')}>
      {key && <IconButton icon={LogOut} label="Sign out" onClick={signOut} />}
    </Inbox>
  );
}
