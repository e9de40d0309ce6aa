import type { Clip } from '../voice/clips.ts';
import { connectMicrophone } from '../voice/connect-microphone.ts';

const SAMPLES_PER_MS = 16;
/** Shorter than a reply, so that the second sentence interrupts it. */
const PAUSE_MS = 2500;
const STUCK_MS = 120_000;

/** Connects, says one sentence, talks over the reply with another, and hears that reply out or hangs up in it. */
export async function talk(url: string, clips: Clip[], round: number, count: (what: string) => void): Promise<void> {
  const [first, second] = [0, 1].map((step) => clips[(round * 2 + step) % clips.length]) as [Clip, Clip];
  const secondAt = first.audio.length + PAUSE_MS * SAMPLES_PER_MS;
  const audio = new Float32Array(secondAt + second.audio.length);
  audio.set(first.audio);
  audio.set(second.audio, secondAt);

  const lastEvent = round % 3 ? 'audio_end' : 'audio_chunk';
  let lastEventAt = 0;
  const connection = await connectMicrophone(url, round % 4 > 0, ({ type }, at) => {
    if (type === 'audio_start') count('spoken replies');
    if (type === 'interrupt') count('interruptions');
    if (type === lastEvent) lastEventAt = at;
  });
  const spokenAt = connection.startedAt + audio.length / SAMPLES_PER_MS;
  await connection.stream(audio, () => lastEventAt > spokenAt || performance.now() > spokenAt + STUCK_MS);
  if (lastEventAt < spokenAt) throw new Error(`${second.file} got no reply.`);
}
