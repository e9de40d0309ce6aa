import { type Readable, Transform } from 'node:stream';
import { HttpError } from '../server/http-error.ts';

/** Passes a request's body on, and fails with a 413 past this size, before any of it is parsed. */
export function capBody(body: Readable, mostBytes: number): Readable {
  let bytes = 0;
  const counter = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      bytes += chunk.length;
      if (bytes <= mostBytes) done(null, chunk);
      else done(new HttpError(413, `The body of this call can have ${mostBytes} bytes at most.`));
    },
  });
  // Nothing else listens when the call is refused unread, as for its type.
  counter.on('error', () => body.resume());
  // A pipeline would cut the connection, and with it the refusal.
  return body.on('error', (error) => counter.destroy(error)).pipe(counter);
}
