/** As the SDK allows a program. */
const MAX_MESSAGE_MEGABYTES = 10;
const EVENT_ENDS = ['\n\n', '\n\r\n'];

/** A response that fails once its body, or one event of its stream, has unpacked to over the limit. */
export function limitMessages(response: Response, onTooLarge: (error: Error) => void): Response {
  if (!response.body) return response;
  const isStream = response.ok && response.headers.get('content-type')?.startsWith('text/event-stream');
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      const view = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      bytes = chunk.length + (isStream && EVENT_ENDS.some((end) => view.includes(end)) ? 0 : bytes);
      if (bytes <= MAX_MESSAGE_MEGABYTES * 2 ** 20) return controller.enqueue(chunk);
      const error = new Error(`It sent a message that is over the limit of ${MAX_MESSAGE_MEGABYTES} MB.`);
      onTooLarge(error);
      controller.error(error);
    },
  });
  return new Response(response.body.pipeThrough(counter), { status: response.status, headers: [...response.headers] });
}
