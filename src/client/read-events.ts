import { EventSourceParserStream } from 'eventsource-parser/stream';

/** The JSON of each server-sent event. Leaving the loop closes the connection. */
export async function* readEvents<Event>({ body }: Response): AsyncIterable<Event> {
  if (!body) return;
  const messages = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  for await (const { data } of messages) yield JSON.parse(data);
}
