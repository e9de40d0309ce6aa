import { BeckonError } from '../../client/beckon-error.ts';
import { EXIT, ExitError } from '../exit-error.ts';
import { openHome } from '../home/open-home.ts';
import { textOf } from '../terminal/input.ts';
import { type JsonOption, report, tell } from '../terminal/output.ts';
import { type Keyboard, openKeyboard } from './open-keyboard.ts';
import { takeTurn } from './take-turn.ts';

export interface ChatOptions extends JsonOption {
  continue?: boolean;
  chat?: string;
  interactive?: boolean;
}

/** Typed turns go over HTTP, since the socket serves one client and the orb may be that one. */
export async function runChat(words: string[], options: ChatOptions): Promise<void> {
  const server = openHome().requireServer();
  const stays = options.interactive || (words.length === 0 && process.stdin.isTTY);
  const first = stays && words.length === 0 ? undefined : await textOf(words);
  let chatId = options.continue ? (await server.chats.list()).find((chat) => chat.message_count > 0)?.id : options.chat;
  let turn: AbortController | undefined;
  let opened: Keyboard | undefined;

  function keyboard(): Keyboard | undefined {
    if (words.includes('-') || !(stays || process.stdin.isTTY)) return undefined;
    opened ??= openKeyboard(() => (stays && turn ? turn.abort() : process.emit('SIGINT')));
    return opened;
  }

  async function send(text: string, signal: AbortSignal): Promise<void> {
    if (chatId === undefined) {
      const created = await server.send('POST', '/api/sessions', { query: { live: false } });
      chatId = ((await created.json()) as { session_id: string }).session_id;
    }
    const answer = await takeTurn(text, { server, chatId, keyboard, shown: !options.json, signal });
    report(options, { session_id: chatId, answer });
  }

  if (!stays) return send(first as string, new AbortController().signal);
  if (process.stdin.isTTY) tell('Ctrl-C stops a reply, and Ctrl-D leaves.');
  for (let text = first ?? (await keyboard()?.message()); text !== undefined; text = await keyboard()?.message()) {
    if (!text.trim()) continue;
    turn = new AbortController();
    const { signal } = turn;
    await send(text, signal).catch((error: unknown) => {
      if (signal.aborted) return;
      // One failed reply does not end the conversation, but a chat or server that is gone does.
      if (!(error instanceof ExitError || (error instanceof BeckonError && error.status !== 404))) throw error;
      tell(error.message);
      if (!process.stdin.isTTY) process.exitCode = EXIT.failed;
    });
    turn = undefined;
  }
}
