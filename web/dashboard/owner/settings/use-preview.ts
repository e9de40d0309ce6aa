import { useEffect, useState } from 'react';
import type { SpeechRequest } from '../../../../src/protocol/dashboard.ts';
import { postForAudio } from './post-for-audio.ts';

export interface Preview {
  /** What was asked for, until it has been played. */
  current?: SpeechRequest;
  playing: boolean;
  problem?: string;
  /** Stops any other. With nothing, it only stops. */
  play(wanted?: SpeechRequest): void;
}

export function usePreview(): Preview {
  const [state, setState] = useState<Omit<Preview, 'play'>>({ playing: false });
  const { current } = state;

  useEffect(() => {
    if (!current) return;
    const stop = new AbortController();
    const context = new AudioContext();
    const update = (next: typeof state): unknown => stop.signal.aborted || setState(next);
    async function play(): Promise<void> {
      const body = new Blob([JSON.stringify(current)], { type: 'application/json' });
      const response = await postForAudio('/api/speech', body, stop.signal);
      const source = new AudioBufferSourceNode(context, {
        buffer: await context.decodeAudioData(await response.arrayBuffer()),
      });
      source.onended = () => update({ playing: false });
      source.connect(context.destination);
      source.start();
      update({ current, playing: true });
    }
    play().catch(({ message }: Error) => update({ playing: false, problem: message }));
    return () => {
      stop.abort();
      void context.close();
    };
  }, [current]);

  return { ...state, play: (wanted) => setState({ current: wanted, playing: false }) };
}
