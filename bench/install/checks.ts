import { execFile } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Served, User } from './installed.ts';

const PAGES = {
  owner: ['/', '/dashboard.html', '/inbox', '/docs', '/openapi.json', '/manifest.webmanifest', '/icon.png', '/metrics'],
  public: ['/inbox', '/widget.js', '/health', '/ready'],
};
const ASSET = /(?:assets\/|\.\/)([\w.-]+-[\w-]{8}\.(?:js|css|woff2))/g;
const SPEECH_OR_GPU =
  /onnxruntime|phonemizer|espeak|vosk|whisper|piper|kokoro|llama-cpp|cuda|cudnn|vulkan|directml|tensorrt/i;

/** Fetches every page, and every script, style and font that they name, directly or not. Gives how many there were. */
export async function fetchPages(served: Served): Promise<number> {
  const urls = new Set(
    (['owner', 'public'] as const).flatMap((side) =>
      served[side] ? PAGES[side].map((path) => served[side] + path) : [],
    ),
  );
  for (const url of urls) {
    const reply = await fetch(url);
    const text = await reply.text();
    if (!reply.ok || !text) throw new Error(`${url} answered ${reply.status}.`);
    for (const [, name] of text.matchAll(ASSET)) urls.add(new URL(`/assets/${name}`, url).href);
  }
  return urls.size;
}

/** Plays a recording into the microphone socket. Gives what was heard, and the length of the spoken answer. */
export async function talk(user: User, served: Served, recording: string): Promise<{ heard: string; bytes: number }> {
  const answer = join(user.project, 'answer.wav');
  const script = join(import.meta.dirname, '../../examples/talk.ts');
  const args = [script, recording, answer, '--port', new URL(served.owner as string).port];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  return { heard: /^You: (.*)/m.exec(stdout)?.[1] ?? '', bytes: statSync(answer).size - 44 };
}

const filesIn = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];

/** All that has been downloaded as a model, and any installed package or native library that is for speech or a GPU. */
export function speechAndGpuFiles({ home, project }: User): string[] {
  const installed = filesIn(join(project, 'node_modules')).filter(
    (path) => /(\.(node|dll|dylib|so[\d.]*)|package\.json)$/.test(path) && !/^beckon[\\/]engines/.test(path),
  );
  return [...filesIn(join(home, '.beckon', 'models')), ...installed.filter((path) => SPEECH_OR_GPU.test(path))];
}
