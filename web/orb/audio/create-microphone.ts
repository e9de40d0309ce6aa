import { MICROPHONE_RATE } from '../../../src/protocol/frames.ts';
import workletUrl from './microphone-worklet.ts?worker&url';

export type MicrophoneFault = 'insecure' | 'denied' | 'missing' | 'unplugged' | 'busy';
export type MicrophoneState = 'off' | 'asking' | 'live' | MicrophoneFault;

export interface Microphone {
  /** Turning it off releases the device, so the browser's recording light goes out. */
  want(on: boolean): void;
  retry(): void;
}

interface Listeners {
  /** The device to prefer. Another is used while it is not plugged in. */
  deviceId(): string;
  onFrame(frame: Int16Array<ArrayBuffer>): void;
  onState(state: MicrophoneState): void;
}

const FAULTS: Record<string, MicrophoneFault> = {
  NotAllowedError: 'denied',
  SecurityError: 'denied',
  NotFoundError: 'missing',
  OverconstrainedError: 'missing',
};

/** `context` runs at the device's own rate, as Firefox connects a microphone to no other; the worklet resamples. */
export function createMicrophone(context: AudioContext, { deviceId, onFrame, onState }: Listeners): Microphone {
  let state: MicrophoneState = 'off';
  let capture: AbortController | undefined;
  let worklet: Promise<void> | undefined;

  function enter(next: MicrophoneState): void {
    state = next;
    onState(next);
  }

  function release(next: MicrophoneState): void {
    capture?.abort();
    enter(next);
  }

  async function open(signal: AbortSignal, faultIfAbsent: MicrophoneFault): Promise<void> {
    const onRelease = (undo: () => void): void => (signal.aborted ? undo() : signal.addEventListener('abort', undo));
    try {
      const devices = await navigator.mediaDevices.enumerateDevices();
      const chosen = devices.find((device) => device.deviceId !== '' && device.deviceId === deviceId());
      const stream = await navigator.mediaDevices.getUserMedia({
        audio: {
          ...(chosen && { deviceId: { exact: chosen.deviceId } }),
          channelCount: 1,
          echoCancellation: true,
          noiseSuppression: true,
          autoGainControl: true,
        },
      });
      for (const track of stream.getTracks()) {
        onRelease(() => track.stop());
        // Another microphone may be there to take over, such as a laptop's own after a headset.
        track.onended = (): void => start('unplugged');
      }
      worklet ??= context.audioWorklet.addModule(workletUrl);
      await worklet.catch((error: unknown) => {
        worklet = undefined;
        throw error;
      });
      if (signal.aborted) return;

      const source = context.createMediaStreamSource(stream);
      const node = new AudioWorkletNode(context, 'microphone', {
        channelCount: 1,
        channelCountMode: 'explicit',
        processorOptions: { rate: MICROPHONE_RATE },
      });
      node.port.onmessage = (event): void => onFrame(event.data);
      // The node is silent, but only what leads to the output is sure to be run.
      source.connect(node).connect(context.destination);
      onRelease(() => {
        node.port.onmessage = null;
        node.port.postMessage('end');
        source.disconnect();
        node.disconnect();
      });
      enter('live');
    } catch (error) {
      const fault = FAULTS[(error as Error).name] ?? 'busy';
      if (!signal.aborted) release(fault === 'missing' ? faultIfAbsent : fault);
    }
  }

  function start(faultIfAbsent: MicrophoneFault = 'missing'): void {
    release(isSecureContext ? 'asking' : 'insecure');
    if (!isSecureContext) return;
    capture = new AbortController();
    void open(capture.signal, faultIfAbsent);
  }

  navigator.mediaDevices?.addEventListener('devicechange', () => {
    if (state === 'missing' || state === 'unplugged' || state === 'busy') start();
  });

  return {
    want(on: boolean): void {
      if (on && state === 'off') start();
      if (!on && state !== 'off') release('off');
    },
    retry: (): void => start(),
  };
}
