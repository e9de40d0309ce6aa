import { ArrowUp, ScreenShare } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useEffect, useLayoutEffect, useRef } from 'react';
import { MAX_MESSAGE_CHARACTERS } from '../../../src/protocol/frames.ts';
import { IconButton } from '../../shared/icon-button.tsx';
import { Problem } from '../../shared/problem.tsx';
import type { Companion, CompanionState } from '../state/create-companion.ts';
import { MicrophoneButton } from './microphone-button.tsx';

export function Composer({ companion, state }: { companion: Companion; state: CompanionState }): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const { draft, sharingScreen } = state;
  // The embedded model cannot see.
  const canShare =
    sharingScreen ||
    (state.status && state.status.provider !== 'Local' && 'getDisplayMedia' in (navigator.mediaDevices ?? {}));
  const excess = draft.trim().length - MAX_MESSAGE_CHARACTERS;
  const sendable = draft.trim() !== '' && excess <= 0;

  // On a touch screen, focus would bring up a keyboard over the orb.
  useEffect(() => {
    if (matchMedia('(pointer: fine)').matches) box.current?.focus();
  }, []);

  useLayoutEffect(() => {
    const field = box.current as HTMLTextAreaElement;
    field.style.height = '';
    if (draft) field.style.height = `${field.scrollHeight}px`;
  }, [draft]);

  function send(event: SyntheticEvent): void {
    event.preventDefault();
    if (sendable) companion.sendDraft();
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Safari reports the Enter that confirms a composed character only by this key code.
    const composing = event.nativeEvent.isComposing || event.keyCode === 229;
    if (event.key === 'Enter' && !event.shiftKey && !composing) send(event);
  }

  return (
    <>
      <Problem>
        {excess > 0 && `This message is too long. Shorten it by ${excess.toLocaleString()} characters.`}
      </Problem>
      <form className="composer card" onSubmit={send}>
        <MicrophoneButton companion={companion} state={state} />
        <textarea
          ref={box}
          rows={1}
          dir="auto"
          aria-label="Message"
          placeholder={state.microphone === 'live' ? 'Speak, or type here' : 'Type a message'}
          enterKeyHint="send"
          value={draft}
          onChange={(event) => companion.setDraft(event.target.value)}
          onKeyDown={onKeyDown}
        />
        {canShare && (
          <IconButton
            icon={ScreenShare}
            label="Let her see my screen"
            className="share"
            aria-pressed={sharingScreen}
            onClick={() => companion.shareScreen(!sharingScreen)}
          />
        )}
        <IconButton icon={ArrowUp} label="Send" type="submit" className="send" disabled={!sendable} />
      </form>
    </>
  );
}
