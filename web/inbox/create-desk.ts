import type { Page } from '../../src/protocol/page.ts';
import type {
  ChatMessage,
  OperatorEvent,
  SessionDetail,
  SessionStatus,
  SessionSummary,
} from '../../src/protocol/support.ts';
import { type ApiError, callApi } from '../shared/call-api.ts';
import { followStream } from '../shared/follow-stream.ts';
import { remembered } from '../shared/remembered.ts';
import { withMessages } from '../shared/with-messages.ts';
import { isNews } from './attention.ts';
import { createReplies, type Replies } from './create-replies.ts';

export interface DeskState {
  connection: 'connecting' | 'live' | 'lost';
  /** The name that visitors see. */
  me: string;
  sessions: ReadonlyMap<string, SessionSummary>;
  /** Where each list goes on: `null` at its end, and missing until it has been read. */
  cursors: Partial<Record<SessionStatus, string | null>>;
  open?: { sid: string; messages: ChatMessage[]; missing?: boolean };
  problem?: string;
}

/** An operator's live view of the conversations, and what they can do with the open one. */
export interface Desk {
  state(): DeskState;
  subscribe(listener: () => void): () => void;
  /** Keeps the view live, and the operator present, until the function that it returns is called. */
  connect(on: { news(session: SessionSummary): void; keyRefused(): void }): () => void;
  loadMore(status: SessionStatus): void;
  open(sid: string | undefined): void;
  rename(name: string): void;
  markRead(): void;
  takeOver(force: boolean): Promise<boolean>;
  resolve(): Promise<boolean>;
  erase(): Promise<boolean>;
  replies: Replies;
}

const SESSIONS = '/v1/dashboard/sessions';
const PAGE_SIZES = { escalated: 1000, bot: 50, resolved: 50 };
const pathOf = (sid: string): string => `/${encodeURIComponent(sid)}`;

export function createDesk(key: string | undefined): Desk {
  const chosenName = remembered('localStorage', 'beckon-inbox-name');
  const listeners = new Set<() => void>();
  /** For each call under way, the conversations that the stream has told of since it began: its copies may be older. */
  const overtaken = new Set<Set<string>>();
  let state: DeskState = { connection: 'connecting', me: '', sessions: new Map(), cursors: {} };
  let defaultName = '';
  let reconnect = (): void => {};

  function update(change: Partial<DeskState> = {}): void {
    state = { ...state, ...change };
    for (const listener of listeners) listener();
  }

  async function call<Reply>(method: string, path: string, body?: unknown): Promise<[Reply, Set<string>]> {
    const stale = new Set<string>();
    overtaken.add(stale);
    try {
      return [await callApi<Reply>(SESSIONS + path, { method, key, body }), stale];
    } finally {
      overtaken.delete(stale);
    }
  }

  function keep(summaries: SessionSummary[], stale?: Set<string>, known = state.sessions): void {
    const fresh = summaries.filter(({ session_id }) => !stale?.has(session_id));
    update({ sessions: new Map([...known, ...fresh.map((one) => [one.session_id, one] as const)]) });
  }

  function drop(sid: string): void {
    const sessions = new Map([...state.sessions].filter(([id]) => id !== sid));
    update({ sessions, open: state.open?.sid === sid ? { sid, messages: [], missing: true } : state.open });
  }

  const complain = ({ message }: ApiError): void => update({ problem: message });

  async function readList(status: SessionStatus, cursor?: string | null): Promise<void> {
    const query = `?status=${status}&order=activity&limit=${PAGE_SIZES[status]}${cursor ? `&cursor=${cursor}` : ''}`;
    const [{ items, next_cursor }, stale] = await call<Page<SessionSummary>>('GET', query);
    // A first page replaces the list, since conversations may have left it unseen.
    const stays = ([sid, one]: [string, SessionSummary]): boolean =>
      Boolean(cursor) || one.status !== status || stale.has(sid) || sid === state.open?.sid;
    keep(items, stale, new Map([...state.sessions].filter(stays)));
    update({ cursors: { ...state.cursors, [status]: next_cursor } });
    // Those who have waited longest come last.
    if (status === 'escalated' && next_cursor) await readList(status, next_cursor);
  }

  async function readOpen(): Promise<void> {
    if (!state.open) return;
    const { sid, messages: known } = state.open;
    try {
      const [{ messages, ...summary }, stale] = await call<SessionDetail>(
        'GET',
        `${pathOf(sid)}?after=${known.length}`,
      );
      keep([summary], stale);
      if (state.open?.sid !== sid || state.open.missing) return;
      update({ open: { sid, messages: withMessages(state.open.messages, messages) } });
      for (const { client_id } of messages) replies.confirm(client_id);
    } catch (error) {
      if ((error as ApiError).status === 404) drop(sid);
      else if (state.connection === 'live') reconnect();
    }
  }

  /** Says whether it was done. */
  async function act(work: (sid: string) => Promise<void>): Promise<boolean> {
    if (!state.open) return false;
    update({ problem: undefined });
    try {
      await work(state.open.sid);
      return true;
    } catch (error) {
      complain(error as ApiError);
      return false;
    }
  }

  async function post(sid: string, action: string, body?: unknown): Promise<void> {
    const [summary, stale] = await call<SessionSummary>('POST', `${pathOf(sid)}/${action}`, body);
    keep([summary], stale);
  }

  const replies = createReplies(async ({ sid, text, id }) => {
    await call('POST', `${pathOf(sid)}/messages`, { text, operator: state.me || undefined, client_id: id });
    if (state.open?.sid === sid) await readOpen();
  }, update);

  const connect: Desk['connect'] = (on) => {
    async function catchUp(): Promise<void> {
      const before = state.cursors.escalated === undefined ? undefined : state.sessions;
      await Promise.all([readList('escalated'), readList('bot'), readList('resolved'), readOpen()]);
      for (const [sid, now] of before ? state.sessions : []) if (isNews(now, before?.get(sid), state.me)) on.news(now);
      await replies.flush();
    }

    function onEvent(event: OperatorEvent): void {
      if (event.type === 'ready') {
        defaultName = event.operator;
        update({ connection: 'live', me: chosenName.read() || defaultName, problem: undefined });
        catchUp().catch(() => reconnect());
        return;
      }
      const sid = event.session_id;
      for (const stale of overtaken) stale.add(sid);
      if (event.type === 'deleted') drop(sid);
      else {
        if (isNews(event, state.sessions.get(sid), state.me)) on.news(event);
        keep([event]);
        if (state.open?.sid === sid && event.last_seq > state.open.messages.length) void readOpen();
      }
    }

    function onDown({ status }: ApiError): void {
      if (status === 401 || status === 403) on.keyRefused();
      else update({ connection: 'lost' });
    }

    const follow = (): (() => void) => followStream({ url: () => `${SESSIONS}/events`, key, onEvent, onDown });
    let stop = follow();
    // After a read has failed, the view has a hole that only a fresh start is sure to fill.
    reconnect = (): void => {
      stop();
      update({ connection: 'lost' });
      const timer = setTimeout(() => {
        stop = follow();
      }, 1000);
      stop = (): void => clearTimeout(timer);
    };
    return () => {
      reconnect = (): void => {};
      stop();
    };
  };

  return {
    state: () => state,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    connect,
    replies,
    loadMore: (status) => void readList(status, state.cursors[status]).catch(complain),
    open(sid) {
      update({ open: sid ? { sid, messages: [] } : undefined, problem: undefined });
      void readOpen();
    },
    rename(name) {
      chosenName.write(name === defaultName ? '' : name);
      update({ me: name || defaultName });
    },
    markRead() {
      // If this fails, the mark simply stays until the next look.
      if (state.open) post(state.open.sid, 'read', { seq: state.open.messages.length }).catch(() => {});
    },
    takeOver: (force) => act((sid) => post(sid, 'takeover', { operator: state.me || undefined, force })),
    resolve: () =>
      act(async (sid) => {
        // A reply that came after would open the conversation again.
        await replies.flush();
        if (replies.unsent(sid).length > 0) throw new Error('A reply has not been sent. Send or edit it first.');
        await post(sid, 'resolve');
      }),
    erase: () =>
      act(async (sid) => {
        await call('DELETE', pathOf(sid));
        drop(sid);
      }),
  };
}
