import { PictureInPicture2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { createPortal } from 'react-dom';
import { IconButton } from '../../shared/icon-button.tsx';
import type { Companion, CompanionState } from '../state/create-companion.ts';
import { ApprovalCard } from './approval-card.tsx';
import { MicrophoneButton } from './microphone-button.tsx';
import './pop-out.css';
import { Stage } from './stage.tsx';

declare const documentPictureInPicture:
  | { requestWindow(size: { width: number; height: number }): Promise<Window> }
  | undefined;

/** Shows the orb in a small window that stays on top, in browsers that can. This page keeps the conversation. */
export function PopOut({ companion, state }: { companion: Companion; state: CompanionState }): ReactNode {
  const [small, setSmall] = useState<Window>();
  if (typeof documentPictureInPicture === 'undefined') return null;

  async function open(): Promise<void> {
    const opened = await documentPictureInPicture?.requestWindow({ width: 300, height: 380 });
    if (!opened) return;
    for (const { href } of document.querySelectorAll<HTMLLinkElement>('link[rel=stylesheet]')) {
      opened.document.head.append(Object.assign(opened.document.createElement('link'), { rel: 'stylesheet', href }));
    }
    opened.addEventListener('pagehide', () => setSmall(undefined));
    setSmall(opened);
  }

  const content = (
    <div className="pop-out">
      <Stage companion={companion} state={state} />
      {state.conversation.approvals.map((approval) => (
        <ApprovalCard key={approval.request_id} approval={approval} onAnswer={companion.answer} />
      ))}
      <MicrophoneButton companion={companion} state={state} />
    </div>
  );
  return (
    <>
      <IconButton
        icon={PictureInPicture2}
        label="Pop out"
        className="wide-only"
        aria-pressed={small !== undefined}
        onClick={() => (small ? small.close() : open())}
      />
      {small && createPortal(content, small.document.body)}
    </>
  );
}
