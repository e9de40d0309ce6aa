import { OTHER_VOICES } from '../../settings/voices.ts';
import type { HubFile } from '../store/model-store.ts';

const REVISION = '787e2bde51f316fdd6727dbe37b765f37c766413';

/** The SHA-256 of each voice's model, and of its configuration. */
const CHECKSUMS = new Map([
  [
    'en_GB-cori-high',
    [
      '470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903',
      '9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec',
    ],
  ],
  [
    'en_US-bryce-medium',
    [
      'dc9caa6c313199ffb5ac698b6e542fa6cba388aeaf2731e25262e33b9810aef1',
      '7ceb1bc4af6d4e41b6d1edbb86c67e91e01eaa71f66db4cd0ae92ac704d415be',
    ],
  ],
  [
    'en_US-john-medium',
    [
      '789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988',
      'af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a',
    ],
  ],
  [
    'en_US-kristin-medium',
    [
      '5849957f929cbf720c258f8458692d6103fff2f0e3d3b19c8259474bb06a18d4',
      '5681426d4aead22195de70531eeeeddb46493cfaffc5764b2ea3db73428b651c',
    ],
  ],
  [
    'en_US-ljspeech-high',
    [
      '5d4f08ba6a2a48c44592eed3ce56bf85e9de3dd4e20df90541ae68a8310c029a',
      '7e1f4634af596d83cca997fb7a931ba80b70f8a316a2655ee69c55365e0ace14',
    ],
  ],
  [
    'en_US-ljspeech-medium',
    [
      '6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22',
      '141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860',
    ],
  ],
  [
    'en_US-norman-medium',
    [
      'b9739443232a80a59c7d18810dd856899bf16a7964725f5ab81ea49b1351cb71',
      '6c2db7f558a4a8deb9fe822583c1c5105f6c4e834dd0f9de8ad17a888ee9fe1d',
    ],
  ],
]);

export function piperFiles(voice: string): { model: HubFile; config: HubFile } {
  const checksums = CHECKSUMS.get(voice) ?? [];
  // The voices of other languages are checked against what the hub lists for the revision.
  if (!checksums.length && !Object.values(OTHER_VOICES).some(({ piper }) => piper === voice)) {
    throw new Error(`Piper has no voice "${voice}". Set PIPER_VOICE to one of ${[...CHECKSUMS.keys()].join(', ')}.`);
  }
  const path = `${voice.slice(0, 2)}/${voice.replaceAll('-', '/')}/${voice}.onnx`;
  const source = { repo: 'rhasspy/piper-voices', revision: REVISION };
  return {
    model: { ...source, path, sha256: checksums[0] },
    config: { ...source, path: `${path}.json`, sha256: checksums[1] },
  };
}
