import { Mic, MicOff } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { IconButton } from '../../shared/icon-button.tsx';
import type { Companion, CompanionState } from '../state/create-companion.ts';

/** Mutes, or in `push` mode listens for as long as it is held down. */
export function MicrophoneButton({ companion, state }: { companion: Companion; state: CompanionState }): ReactNode {
  const { muted, held, status } = state;
  if (status?.voice === false) return null;
  const className = state.microphone === 'live' ? 'mute live' : 'mute';
  if (status?.listen_mode !== 'push' || muted) {
    return (
      <IconButton
        icon={muted ? MicOff : Mic}
        label="Mute microphone"
        title={muted ? 'Unmute microphone' : 'Mute microphone'}
        className={className}
        aria-pressed={muted}
        onClick={() => companion.setMuted(!muted)}
      />
    );
  }

  const onKey = (down: boolean) => (event: KeyboardEvent) => {
    if (event.key === ' ' || event.key === 'Enter') companion.hold(down);
  };
  return (
    <IconButton
      icon={Mic}
      label="Hold to talk"
      className={held ? `${className} held` : className}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        companion.hold(true);
      }}
      onLostPointerCapture={() => companion.hold(false)}
      onKeyDown={onKey(true)}
      onKeyUp={onKey(false)}
      onBlur={() => companion.hold(false)}
    />
  );
}
