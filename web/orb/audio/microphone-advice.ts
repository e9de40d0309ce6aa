import type { MicrophoneState } from './create-microphone.ts';

/** What is wrong and what to do, for each state that is a fault. */
export const MICROPHONE_ADVICE: Partial<Record<MicrophoneState, [title: string, advice: string]>> = {
  missing: ['No microphone found', 'Plug one in.'],
  unplugged: ['The microphone was unplugged', 'Plug it back in.'],
  denied: [
    'The microphone is blocked',
    'Allow it from the icon beside the address, and in your system’s privacy settings.',
  ],
  busy: ['The microphone would not start', 'Close any other app that is using it, then try again.'],
  insecure: ['This address cannot use a microphone', 'Browsers allow one only on localhost or over HTTPS.'],
};
