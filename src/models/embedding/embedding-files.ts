import type { HubFile } from '../store/model-store.ts';

const pinned = (path: string, sha256: string): HubFile => ({
  repo: 'ibm-granite/granite-embedding-107m-multilingual',
  revision: 'd6cffd338414d6a1c1f5decfad5fec62eebc90d5',
  path,
  sha256,
});

/** Stored vectors are this model's: changing it takes a migration that has them made again. */
export const EMBEDDING_FILES: Record<'weights' | 'tokenizer', HubFile> = {
  weights: pinned('model.safetensors', 'ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283'),
  tokenizer: pinned('tokenizer.json', '7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78'),
};

/** Names within the folder of the converted model. */
export const CONVERTED = {
  folder: 'granite-embedding-v1',
  graph: 'encoder.onnx',
  tokenizer: 'tokenizer.json',
} as const;
