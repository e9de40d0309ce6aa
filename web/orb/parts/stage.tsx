import { type ReactNode, useEffect, useRef } from 'react';
import { animateOrb } from '../figure/animate-orb.ts';
import type { Companion, CompanionState } from '../state/create-companion.ts';
import { describeActivity } from '../state/describe-activity.ts';
import './stage.css';

export function Stage({ companion, state }: { companion: Companion; state: CompanionState }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const captions = useRef<HTMLElement>(null);
  const { mood, label } = describeActivity(state);
  const { phrases, partial, heard, interrupted, phase } = state.conversation;
  const unsent = [...state.sending, ...state.queued].join('\n');
  const pending = unsent || partial;
  const aloud = state.status?.voice === true && !state.needsClick;

  useEffect(() => animateOrb(canvas.current as HTMLCanvasElement, companion), [companion]);

  // Captions follow the voice. A reply that is not being spoken is read from its start, so it stays there.
  useEffect(() => {
    const view = captions.current as HTMLElement;
    if (phrases.length === 0) view.scrollTo({ top: 0, behavior: 'instant' });
    else if (companion.isPlaying()) view.scrollTo({ top: view.scrollHeight });
  }, [phrases, companion]);

  return (
    <div className="stage" data-mood={mood}>
      <div className="figure" aria-hidden="true">
        <canvas ref={canvas} />
      </div>
      <p className="activity">{label}</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long reply must scroll by keyboard. */}
      <section ref={captions} className="captions" aria-label="Captions" tabIndex={0}>
        {(pending || heard) && (
          <p className={pending ? 'heard pending' : 'heard'} dir="auto">
            {pending || heard}
          </p>
        )}
        {state.queued.length > 0 && <p className="hint">This will be sent as soon as Beckon is back.</p>}
        {/* A screen reader would talk over her, and into the microphone. */}
        <p
          className={phrases.join(' ').length > 220 ? 'reply long' : 'reply'}
          dir="auto"
          aria-live={aloud ? 'off' : 'polite'}
          hidden={unsent !== ''}
        >
          {phrases.map((phrase, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: phrases are only ever appended.
            <span key={index} className={aloud && phase === 'speaking' && index < phrases.length - 1 ? 'said' : ''}>
              {index > 0 && ' '}
              {phrase.trim()}
            </span>
          ))}
          {interrupted && phrases.length > 0 && <span className="said"> —</span>}
        </p>
        {!pending && !heard && phrases.length === 0 && phase === 'idle' && mood !== 'away' && (
          <p className="greeting">{mood === 'listening' ? 'Just start talking.' : 'What’s on your mind?'}</p>
        )}
      </section>
    </div>
  );
}
