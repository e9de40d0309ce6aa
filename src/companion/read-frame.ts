import type { z } from 'zod';
import { clientFrame } from '../protocol/frames.ts';
import { isTooDeep, MAX_JSON_DEPTH } from '../protocol/is-too-deep.ts';

export type Frame = z.output<typeof clientFrame>;

const MAX_TEXT_FRAME_BYTES = 1024 * 1024;

/** Every error's message is fit for the client. */
export function readFrame(data: Buffer): Frame {
  if (data.length > MAX_TEXT_FRAME_BYTES) throw new Error('A text frame may be at most 1 MiB.');
  const text = data.toString();
  if (isTooDeep(text)) throw new Error(`A frame's JSON may be nested ${MAX_JSON_DEPTH} levels deep at most.`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new Error('A text frame must be JSON. Microphone audio goes in binary frames.');
  }
  const { data: frame, error } = clientFrame.safeParse(json);
  if (frame) return frame;
  throw new Error(`Bad frame. ${error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ')}.`);
}
