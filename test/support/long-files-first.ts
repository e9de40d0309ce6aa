import { BaseSequencer } from 'vitest/node';

/**
 * The files that take longest. Those that need the same models are kept apart: with an empty cache, all but one of
 * them would only wait for the conversion.
 */
const LONG = [
  'test/orb.test.ts',
  'test/dashboard/business.test.ts',
  'test/support-door/webhooks.test.ts',
  'test/dashboard/pages.test.ts',
  'test/support-door/mail.test.ts',
  'test/faults.test.ts',
  'test/voice/listening.test.ts',
  'test/facts.test.ts',
  'test/dashboard/first-day.test.ts',
  'test/notifications.test.ts',
  'test/voice/speaking.test.ts',
  'src/models/whisper/open-whisper.test.ts',
  'src/models/phonemes/voices.test.ts',
  'test/orb-signal.test.ts',
  'src/models/voices/open-local-voice.test.ts',
  'test/triggers/embedded-model.test.ts',
  'test/cli/speech.test.ts',
  'test/install.test.ts',
];

/** A fresh clone has no record of times, and Vitest's guess by file size leaves some of the longest until last. */
export class LongFilesFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => {
      const index = LONG.findIndex((path) => moduleId.endsWith(`/${path}`));
      return index < 0 ? LONG.length : index;
    };
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}
