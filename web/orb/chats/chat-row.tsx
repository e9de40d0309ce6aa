// biome-ignore-all lint/a11y/noAutofocus: each of these controls replaces the one that had the focus.
import { Check, Pencil, Trash2, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Session } from '../../../src/protocol/sessions.ts';
import { IconButton } from '../../shared/icon-button.tsx';

interface Props {
  chat: Session;
  live: boolean;
  onResume(): void;
  /** Resolves to whether the name was taken. */
  onRename(name: string): Promise<boolean>;
  onDelete(): void;
}

function when(time: string): string {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, today ? { timeStyle: 'short' } : { dateStyle: 'medium' });
}

export function ChatRow({ chat, live, onResume, onRename, onDelete }: Props): ReactNode {
  // `back` looks like `shown`, but takes the focus back from the controls that have just gone.
  const [mode, setMode] = useState<'shown' | 'renaming' | 'deleting' | 'back'>('shown');
  const [name, setName] = useState('');

  if (mode === 'renaming') {
    return (
      <li>
        <form
          onSubmit={async (event) => {
            event.preventDefault();
            if (await onRename(name)) setMode('back');
          }}
          onKeyDown={(event) => {
            if (event.key !== 'Escape') return;
            event.preventDefault();
            setMode('back');
          }}
        >
          <input
            className="input"
            aria-label="Chat name"
            dir="auto"
            required
            autoFocus
            value={name}
            onFocus={(event) => event.target.select()}
            onChange={(event) => setName(event.target.value)}
          />
          <IconButton icon={Check} label="Save name" type="submit" />
          <IconButton icon={X} label="Cancel" onClick={() => setMode('back')} />
        </form>
      </li>
    );
  }

  if (mode === 'deleting') {
    return (
      <li className="deleting">
        <p>Delete “{chat.name}” for good?</p>
        <button type="button" className="button" autoFocus onClick={() => setMode('back')}>
          Keep
        </button>
        <button type="button" className="button danger" onClick={onDelete}>
          Delete
        </button>
      </li>
    );
  }

  return (
    <li aria-current={live}>
      <button type="button" className="resume" autoFocus={mode === 'back'} onClick={onResume}>
        <span dir="auto">{chat.name}</span>
        <span className="hint">
          {when(chat.last_active_at)} · {chat.message_count} {chat.message_count === 1 ? 'message' : 'messages'}
        </span>
      </button>
      <IconButton
        icon={Pencil}
        label={`Rename ${chat.name}`}
        onClick={() => {
          setName(chat.name);
          setMode('renaming');
        }}
      />
      <IconButton icon={Trash2} label={`Delete ${chat.name}`} onClick={() => setMode('deleting')} />
    </li>
  );
}
