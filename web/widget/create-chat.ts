import type {
  ChatMessage,
  CreatedSession,
  PublicBot,
  VisitorEvent,
  VisitorMessages,
  VisitorState,
} from '../../src/protocol/support.ts';
import { type ApiError, callApi } from '../shared/call-api.ts';
import { followStream } from '../shared/follow-stream.ts';
import { withMessages } from '../shared/with-messages.ts';
import { createOutbox } from './create-outbox.ts';
import type { Options } from './read-options.ts';
import type { Saved, SharedChat, Unsent } from './saved-chat.ts';

export type Trouble = 'offline' | 'tooFast' | 'unavailable' | 'unverified' | 'refused' | 'full' | 'gone';

export interface ChatState {
  bot?: PublicBot;
  messages: ChatMessage[];
  /** Missing until the conversation so far has been read. */
  standing?: VisitorState;
  /** The answer that the bot is writing. */
  draft: string;
  trouble?: Trouble;
}

export interface Chat {
  state: ChatState;
  unsent(): Unsent[];
  unread(): number;
  /** Without `text`, asks for a person. */
  send(text?: string): void;
  leaveEmail(email: string | null): Promise<void>;
  setOpen(open: boolean): void;
  /** Looks again at what is saved and at the network. */
  resume(): void;
  forget(): void;
  stop(): void;
}

interface Listener {
  onChange(): void;
  /** Gives back a message that the server will never take. */
  onRefused(text: string): void;
}

const LISTEN_MS = 30 * 60_000;
const LISTEN_FOR_PERSON_MS = 14 * 24 * 3_600_000;
const TROUBLES: Record<number, Trouble> = {
  400: 'refused',
  401: 'unverified',
  403: 'unavailable',
  404: 'unavailable',
  409: 'full',
  413: 'refused',
  429: 'tooFast',
};

const isGone = ({ status }: ApiError): boolean => status === 401 || status === 404;
export const isReply = ({ role }: ChatMessage): boolean => role === 'bot' || role === 'operator';

/** One visitor's conversation. It starts a session only when there is something to send. */
export function createChat({ server, bot, identity }: Options, saved: Saved<SharedChat>, listener: Listener): Chat {
  const state: ChatState = { messages: [], draft: '' };
  const life = new AbortController();
  const botUrl = `${server}v1/bots/${encodeURIComponent(bot)}`;
  const urlOf = ({ session_id }: CreatedSession, path: string): string => `${server}v1/sessions/${session_id}/${path}`;
  let session: CreatedSession | undefined;
  let stopStream: (() => void) | undefined;
  let open = false;
  let markedSeq = 0;

  function update(change: Partial<ChatState> = {}): void {
    if (life.signal.aborted) return;
    Object.assign(state, change);
    if (saved.read().session?.session_id !== session?.session_id) {
      session = saved.read().session;
      hangUp();
      markedSeq = 0;
      Object.assign(state, { messages: [], standing: undefined, draft: '' });
    }
    // A browser allows a server few connections, so hidden tabs give theirs up.
    const wanted = !document.hidden && (open || Date.now() < (saved.read().listenUntil ?? 0));
    if (session && wanted) stopStream ??= listen(session);
    else hangUp();
    if (open && wanted) markRead();
    listener.onChange();
  }

  function hangUp(): void {
    stopStream?.();
    stopStream = undefined;
  }

  function listen(own: CreatedSession): () => void {
    return followStream<VisitorEvent>({
      url() {
        // A new stream sends the draft again, if it still holds.
        state.draft = '';
        return urlOf(own, `events?after=${state.messages.length}`);
      },
      key: own.token,
      onEvent(event) {
        if (event.type === 'token') update({ draft: state.draft + event.text });
        else if (event.type === 'draft') update({ draft: event.text });
        else if (event.type === 'message') receive([event]);
        else stand(event);
      },
      onDown(error) {
        if (isGone(error)) lose(own);
        else update({ trouble: 'offline' });
      },
    });
  }

  function receive(arrived: ChatMessage[]): void {
    const messages = withMessages(state.messages, arrived);
    const answered = messages.slice(state.messages.length).some(({ role }) => role === 'bot');
    update({ messages, draft: answered ? '' : state.draft });
    outbox.remove(({ id }) => arrived.some(({ client_id }) => client_id === id));
    if (outbox.items().length === 0) recover('tooFast');
  }

  function stand(standing: VisitorState): void {
    const last = state.messages.at(-1);
    const owed = standing.status === 'escalated' || state.messages.slice(standing.read_seq).some(isReply);
    const listenUntil = (last ? Date.parse(last.at) : Date.now()) + (owed ? LISTEN_FOR_PERSON_MS : LISTEN_MS);
    if (listenUntil !== saved.read().listenUntil) saved.change({ listenUntil });
    update({ standing, draft: standing.answering ? state.draft : '' });
    recover('offline');
  }

  function recover(from: Trouble): void {
    if (state.trouble !== from) return;
    update({ trouble: undefined });
    outbox.flush();
  }

  function lose(own: CreatedSession): void {
    if (!isCurrent(own)) return;
    saved.change({ session: undefined });
    update({ trouble: state.messages.length > 0 ? 'gone' : undefined });
  }

  const isCurrent = (own: CreatedSession): boolean =>
    !life.signal.aborted && own.session_id === saved.read().session?.session_id;
  const post = (own: CreatedSession, path: string, body?: unknown): Promise<VisitorState> =>
    callApi(urlOf(own, path), { method: 'POST', key: own.token, body });
  const unread = (): number =>
    state.standing ? state.messages.slice(Math.max(state.standing.read_seq, markedSeq)).filter(isReply).length : 0;

  function markRead(): void {
    if (!session || unread() === 0) return;
    markedSeq = state.messages.length;
    post(session, 'read', { seq: markedSeq }).catch(() => {
      markedSeq = 0;
    });
  }

  async function startSession(): Promise<CreatedSession> {
    const { signature, ...visitor } = identity ?? {};
    const body = identity ? { visitor, visitor_signature: signature || undefined } : {};
    const created = await callApi<CreatedSession>(`${botUrl}/sessions`, { method: 'POST', body }).catch((error) => {
      // Here a 400 is about the identity, and no fault of the message.
      if (error.status === 400) error.status = 401;
      throw error;
    });
    life.signal.throwIfAborted();
    // Another tab may have started one meanwhile, or a different visitor may have taken this browser.
    const own = saved.read().session ?? created;
    if (outbox.items().length > 0) saved.change({ session: own, listenUntil: Date.now() + LISTEN_MS });
    update();
    return own;
  }

  async function deliver({ id, text }: Unsent): Promise<void> {
    const own = saved.read().session ?? (await startSession());
    try {
      await (text ? post(own, 'messages', { text, client_id: id }) : post(own, 'escalate'));
    } catch (error) {
      if (!isGone(error as ApiError)) throw error;
      lose(own);
      throw Object.assign(error as ApiError, { status: 0 });
    }
    if (state.trouble !== 'gone') update({ trouble: undefined });
    if (state.messages.some(({ client_id }) => client_id === id)) return;
    // The stream is behind, closed, or held up by a proxy.
    const url = urlOf(own, `messages?after=${state.messages.length}`);
    const { items, ...standing } = await callApi<VisitorMessages>(url, { key: own.token });
    if (!isCurrent(own)) return;
    receive(items);
    if (items.at(-1)?.seq === state.messages.length) stand(standing);
  }

  function report(error: ApiError): Trouble {
    const trouble = TROUBLES[error.status] ?? 'offline';
    if (error.status) console.warn(`Beckon: ${error.message}`);
    else if (!state.bot) console.warn(`Beckon: is ${server} up, and ${location.origin} in the bot’s allowed_origins?`);
    update({ trouble });
    return trouble;
  }

  const outbox = createOutbox(saved, {
    deliver,
    onChange: update,
    onFailure(item, error) {
      const trouble = report(error);
      if (trouble === 'refused' || trouble === 'full') {
        outbox.remove(({ id }) => id === item.id);
        listener.onRefused(item.text ?? '');
      }
      return trouble === 'offline' || trouble === 'tooFast';
    },
  });

  function resume(): void {
    update();
    if (document.hidden) return;
    outbox.flush();
    if (!open || (state.bot && !state.trouble)) return;
    callApi<PublicBot>(botUrl).then((found) => {
      update({ bot: found });
      recover('unavailable');
      if (!session) recover('offline');
    }, report);
  }

  addEventListener('storage', () => update(), life);
  for (const type of ['online', 'pageshow', 'visibilitychange']) addEventListener(type, resume, life);

  return {
    state,
    unsent: outbox.items,
    unread,
    resume,
    send(text) {
      if (state.trouble === 'gone' || state.trouble === 'refused') state.trouble = undefined;
      outbox.add(text);
    },
    async leaveEmail(email) {
      const own = session;
      if (!own) return;
      const standing = await post(own, 'email', { email });
      if (isCurrent(own)) stand(standing);
    },
    setOpen(value) {
      open = value;
      resume();
    },
    forget() {
      saved.change({ session: undefined, outbox: [] });
      update({ trouble: undefined });
    },
    stop() {
      life.abort();
      outbox.stop();
      hangUp();
    },
  };
}
