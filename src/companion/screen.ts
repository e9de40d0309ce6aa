import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { defineTool } from '../agent/tool.ts';
import type { Toolbox } from '../agent/toolbox.ts';
import type { Settings } from '../settings/settings.ts';
import type { Client } from './client.ts';

/** The screen that the owner may be sharing. A frame is asked for only when the model wants to look. */
export interface Screen {
  share(on: boolean): void;
  deliver(requestId: string, image: string): void;
  /** Missing while nothing is shared. Resolves to a JPEG in base64. */
  capture(): (() => Promise<string>) | undefined;
}

export function createScreen(client: Client): Screen {
  let sharing = false;
  let pending: { id: string; frame: PromiseWithResolvers<string> } | undefined;

  async function capture(): Promise<string> {
    if (!sharing) throw new Error('The owner has stopped sharing the screen.');
    pending = { id: randomUUID(), frame: Promise.withResolvers() };
    client.send({ type: 'screen_request', request_id: pending.id });
    return pending.frame.promise;
  }

  return {
    share(on) {
      sharing = on && client.streaming;
    },
    deliver(requestId, image) {
      if (pending?.id === requestId) pending.frame.resolve(image);
    },
    capture: () => (sharing ? capture : undefined),
  };
}

export function screenTools(settings: Settings): Toolbox {
  const look = defineTool({
    name: 'look_at_screen',
    description: "Shows you the owner's screen, which they are sharing now.",
    access: 'private',
    untrusted: true,
    timeoutMs: 10_000,
    input: z.object({}),
    intent: () => 'look at your screen',
    run: async (_, { scope }) => ({ text: 'A picture of the screen was taken.', image: await scope.screen?.() }),
  });
  return { tools: ({ scope }) => (scope.screen && settings.get('LLM_PROVIDER') !== 'Local' ? [look] : []) };
}
