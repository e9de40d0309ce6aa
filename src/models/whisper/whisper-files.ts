import type { HubFile } from '../store/model-store.ts';

export type WhisperSize = 'tiny' | 'base' | 'small';

const VOCABULARY_SHA256 = '8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9';

const RELEASES: Record<WhisperSize, { revision: string; weights: string; generation: string }> = {
  tiny: {
    revision: '169d4a4341b33bc18d8881c4b69c2e104e1cc0af',
    weights: '7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395',
    generation: 'a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512',
  },
  base: {
    revision: 'e37978b90ca9030d5170a5c07aadb050351a65bb',
    weights: '07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b',
    generation: '444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4',
  },
  small: {
    revision: '973afd24965f72e36ca33b3055d56a652f456b4d',
    weights: '1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b',
    generation: '71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53',
  },
};

/** OpenAI's own release of a size, pinned. */
export function whisperFiles(size: WhisperSize): Record<'weights' | 'generation' | 'vocabulary', HubFile> {
  const { revision, weights, generation } = RELEASES[size];
  const repo = `openai/whisper-${size}`;
  return {
    weights: { repo, revision, path: 'model.safetensors', sha256: weights },
    generation: { repo, revision, path: 'generation_config.json', sha256: generation },
    vocabulary: { repo, revision, path: 'vocab.json', sha256: VOCABULARY_SHA256 },
  };
}
