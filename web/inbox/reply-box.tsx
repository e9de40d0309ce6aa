import { ArrowUp } from 'lucide-react';
import type { ReactNode, SyntheticEvent } from 'react';
import { IconButton } from '../shared/icon-button.tsx';
import { isSendKey } from '../shared/is-send-key.ts';
import type { Replies } from './create-replies.ts';

export function ReplyBox({ sid, me, replies }: { sid: string; me: string; replies: Replies }): ReactNode {
  const draft = replies.draft(sid);
  const blank = draft.trim() === '';

  function send(event: SyntheticEvent<HTMLElement>): void {
    event.preventDefault();
    if (blank) return;
    replies.send(sid);
    event.currentTarget.closest('section')?.querySelector('[role=log]')?.scrollTo(0, 0);
  }

  return (
    <form className="inbox-reply" onSubmit={send}>
      <div data-text={draft}>
        <textarea
          rows={1}
          dir="auto"
          aria-label="Reply"
          placeholder={`Reply as ${me}`}
          enterKeyHint="send"
          value={draft}
          onChange={({ target }) => replies.setDraft(sid, target.value)}
          onKeyDown={(event) => isSendKey(event.nativeEvent) && send(event)}
        />
      </div>
      <IconButton icon={ArrowUp} label="Send" type="submit" disabled={blank} />
    </form>
  );
}
