import websocket from '@fastify/websocket';
import type { WebSocket } from 'ws';
import { CLOSE_EVICTED } from '../protocol/frames.ts';
import type { Listener } from '../server/create-listener.ts';
import { createClient } from './client.ts';
import { type Conversation, type ConversationParts, startConversation } from './conversation.ts';
import { errorEvent } from './error-event.ts';
import { type Frame, readFrame } from './read-frame.ts';
import { SOCKET_OPTIONS, socketLimits } from './socket-limits.ts';

const CLOSE_GOING_AWAY = 1001;
const SELECT_FIRST = 'The first frame must be {"type": "session_select", "action": "auto"}.';

/**
 * Serves `/ws`, to one client at a time. Closing the listener ends the conversation in good order.
 * Resolves to a function that gives the conversation, while there is one.
 */
export async function socketRoute(app: Listener, parts: ConversationParts): Promise<() => Conversation | undefined> {
  const { chats, liveChat } = parts;
  const limit = socketLimits();
  let holder: { socket: WebSocket; conversation: Conversation } | undefined;
  let released = Promise.resolve();

  function release(): void {
    released = holder?.conversation.close() ?? released;
    holder = undefined;
  }

  function dismiss(code: number, reason: string): void {
    const socket = holder?.socket;
    release();
    socket?.close(code, reason);
  }

  function connect(socket: WebSocket): void {
    const { write, countRequest, keep } = limit(socket);
    let inOrder = Promise.resolve();
    let toldToSelect = false;

    async function select({
      action,
      session_id: id,
      streaming,
    }: Extract<Frame, { type: 'session_select' }>): Promise<void> {
      keep();
      const asked = action === 'resume' ? await chats.find(id ?? '') : undefined;
      const chat = action === 'new' ? await chats.create() : (asked ?? (await liveChat.get()));
      if (socket.readyState !== socket.OPEN) return;
      if (holder?.socket === socket) release();
      else dismiss(CLOSE_EVICTED, 'Beckon was opened somewhere else.');
      holder = { socket, conversation: startConversation(parts, createClient(streaming, write), released) };
      liveChat.switchTo(chat);
      if (action === 'resume' && !asked)
        throw new Error('There is no chat with that session_id, so the current one goes on.');
    }

    async function receive(data: Buffer, binary: boolean): Promise<void> {
      const frame = binary ? undefined : readFrame(data);
      if (frame?.type === 'session_select' || frame?.type === 'command') countRequest();
      if (frame?.type === 'session_select') {
        // Otherwise frames would pile up for as long as the database takes.
        socket.pause();
        return select(frame).finally(() => socket.resume());
      }
      const conversation = holder?.socket === socket ? holder.conversation : undefined;
      if (!conversation) {
        // A microphone sends many frames a second; one error is enough.
        if (binary && toldToSelect) return;
        toldToSelect ||= binary;
        throw new Error(SELECT_FIRST);
      }
      if (!frame) conversation.hear(data);
      else if (frame.type === 'command') conversation.command(frame.command);
      else if (frame.type === 'mic_mute') conversation.mute(frame.muted);
      else if (frame.type === 'screen_share') conversation.screen.share(frame.on);
      else if (frame.type === 'screen_frame') conversation.screen.deliver(frame.request_id, frame.image);
      else if (!conversation.confirm(frame.request_id, frame.approve)) {
        parts.log.info('An answer came for a confirmation that is no longer open.');
      }
    }

    socket.on('message', (data: Buffer, binary) => {
      inOrder = inOrder.then(() => receive(data, binary)).catch((error) => write(errorEvent(error)));
    });
    socket.on('close', () => {
      inOrder = inOrder.then(() => void (holder?.socket === socket && release()));
    });
  }

  app.addHook('preClose', async () => {
    dismiss(CLOSE_GOING_AWAY, 'Beckon is stopping.');
    await released;
  });
  // A socket that meets a fault closes itself, with a code that says why. The default handler would cut it off first.
  await app.register(websocket, { options: SOCKET_OPTIONS, errorHandler: () => {} });
  app.get('/ws', { websocket: true }, connect);

  return () => holder?.conversation;
}
