import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { MICROPHONE_RATE } from '../../../../src/protocol/frames.ts';
import { wavFile } from '../../../../src/protocol/wav-file.ts';
import { createMicrophone } from '../../../orb/audio/create-microphone.ts';
import { loudness } from '../../../orb/audio/loudness.ts';
import { MICROPHONE_ADVICE } from '../../../orb/audio/microphone-advice.ts';
import { Problem } from '../../../shared/problem.tsx';
import { remembered } from '../../../shared/remembered.ts';
import { useAction } from '../../kit/use-action.ts';
import { postForAudio } from './post-for-audio.ts';

const LONGEST_SAMPLES = 15 * MICROPHONE_RATE;
/** The meter falls this slowly, so that the eye can follow it. */
const DECAY = 0.9;

/** Records through the orb's own microphone code, and from the device chosen there. */
export function MicrophoneTest(): ReactNode {
  const [recording, setRecording] = useState(false);
  const [outcome, setOutcome] = useState<{ heard?: string; fault?: string }>({});
  const { run, busy, problem } = useAction();
  const meter = useRef<HTMLMeterElement>(null);
  const frames = useRef<Int16Array<ArrayBuffer>[]>([]);

  function finish(): void {
    setRecording(false);
    void run(async () => {
      const response = await postForAudio('/api/transcribe', wavFile(frames.current.splice(0), MICROPHONE_RATE));
      setOutcome({ heard: (await response.json()).text });
    });
  }
  const onFull = useEffectEvent(finish);

  useEffect(() => {
    const bar = meter.current;
    if (!recording || !bar) return;
    frames.current = [];
    setOutcome({});
    const context = new AudioContext();
    const microphone = createMicrophone(context, {
      deviceId: remembered('localStorage', 'beckon.microphone').read,
      onFrame(frame) {
        bar.value = Math.max(loudness(frame, 32_768), bar.value * DECAY);
        if (frames.current.push(frame) * frame.length >= LONGEST_SAMPLES) onFull();
      },
      onState(state) {
        const advice = MICROPHONE_ADVICE[state];
        if (!advice) return;
        setOutcome({ fault: advice.join('. ') });
        setRecording(false);
      },
    });
    microphone.want(true);
    return () => {
      microphone.want(false);
      void context.close();
      bar.value = 0;
    };
  }, [recording]);

  const { heard, fault } = outcome;
  return (
    <>
      <div className="row level">
        <button
          type="button"
          className="button"
          aria-busy={busy}
          onClick={() => busy || (recording ? finish() : setRecording(true))}
        >
          {recording ? 'Stop and show what was heard' : 'Test the microphone'}
        </button>
        <meter ref={meter} aria-label="Microphone level" />
      </div>
      <div role="status">
        {recording && <p className="hint">Say a sentence. It stops by itself after 15 seconds.</p>}
        {busy && <p className="hint">Working out the words…</p>}
        {heard && <p className="heard-words">“{heard}”</p>}
        {heard === '' && (
          <p className="callout">
            No words were heard. If the bar did not move, choose another microphone in the orb’s settings.
          </p>
        )}
      </div>
      <Problem>{fault ?? problem}</Problem>
    </>
  );
}
