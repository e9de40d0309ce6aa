import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Clip } from '../voice/clips.ts';
import { pythonFile, type VoicePeers } from './install-peers.ts';
import { offlineEnvironment } from './offline-environment.ts';

/** What faster-whisper hears in each whole clip, by file. It is kept with the models, and worked out once. */
export function referenceTranscripts(peers: VoicePeers, speechDir: string, clips: Clip[]): Record<string, string> {
  const paths = clips.map(({ file }) => join(speechDir, file));
  const hash = paths.reduce((sum, path) => sum.update(readFileSync(path)), createHash('sha256'));
  const kept = join(peers.models, `transcripts-${hash.digest('hex').slice(0, 12)}.json`);
  if (!existsSync(kept)) {
    console.error(`Writing ${kept}`);
    const args = [pythonFile('transcribe-clips.py'), join(peers.models, 'whisper/base'), ...paths];
    const texts = JSON.parse(execFileSync(peers.yumii, args, { env: offlineEnvironment(), encoding: 'utf8' }));
    writeFileSync(kept, JSON.stringify(Object.fromEntries(clips.map(({ file }, i) => [file, texts[i]])), null, 1));
  }
  return JSON.parse(readFileSync(kept, 'utf8'));
}
