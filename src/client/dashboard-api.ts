import type { z } from 'zod';
import type { Action, actionChange, newAction } from '../protocol/actions.ts';
import type { ConnectionTest, Service } from '../protocol/apps.ts';
import type { Bot, botChange, newBot } from '../protocol/bots.ts';
import type { Delivery, deliveryQuery } from '../protocol/deliveries.ts';
import type { RevealedSecret } from '../protocol/frames.ts';
import type { ApiKey, createdKey, newKey } from '../protocol/keys.ts';
import type { KnowledgeDocument, newKnowledge, passages } from '../protocol/knowledge.ts';
import type { Notification } from '../protocol/notifications.ts';
import type { deleted, Page, PageQuery } from '../protocol/page.ts';
import type { Approval, Run, RunQuery } from '../protocol/runs.ts';
import type * as support from '../protocol/support.ts';
import type * as triggers from '../protocol/triggers.ts';
import { readEvents } from './read-events.ts';
import { segment, type Transport } from './transport.ts';

type Deleted = z.infer<typeof deleted>;
type State = z.infer<typeof triggers.botState>;

/** Things of one kind. `Within` is the bot's id, for those that belong to a bot. */
export interface Resource<Within extends string[], Item, New, Change, Query = PageQuery, Created = Item> {
  list(...args: [...Within, query?: Partial<Query>]): Promise<Page<Item>>;
  get(...args: [...Within, id: string]): Promise<Item>;
  create(...args: [...Within, fields: New]): Promise<Created>;
  update(...args: [...Within, id: string, change: Change]): Promise<Item>;
  delete(...args: [...Within, id: string]): Promise<Deleted>;
}
type OfBot = [botId: string];
type Log<Item, Query> = Pick<Resource<OfBot, Item, never, never, Query>, 'list' | 'get'>;

/** The calls under `/v1/dashboard`, which the public listener answers too when given a key. */
export interface DashboardApi {
  bots: Resource<[], Bot, z.input<typeof newBot>, z.input<typeof botChange>>;
  actions: Resource<OfBot, Action, z.input<typeof newAction>, z.input<typeof actionChange>>;
  triggers: Resource<
    OfBot,
    triggers.Trigger,
    triggers.NewTrigger,
    triggers.TriggerChange,
    PageQuery,
    z.infer<typeof triggers.createdTrigger>
  > & {
    newSecret(botId: string, id: string, change?: triggers.SecretChange): Promise<RevealedSecret>;
    /** Starts a run without a signature. */
    test(botId: string, id: string, body?: string): Promise<z.infer<typeof triggers.testSignalSent>>;
    /** Describes a trigger to the builder, in words. */
    build(botId: string, text: string): Promise<triggers.BuilderReply>;
  };
  runs: Log<Run, RunQuery> & Record<'retry' | 'cancel', (botId: string, id: string) => Promise<Run>>;
  state: {
    /** Pass `etag` to `replace`, which then fails with 412 if the state has changed since. */
    get(botId: string): Promise<{ state: State; etag: string }>;
    replace(botId: string, state: State, etag?: string): Promise<{ state: State; etag: string }>;
  };
  knowledge: Omit<Resource<OfBot, KnowledgeDocument, z.input<typeof newKnowledge>, never>, 'update'> & {
    upload(botId: string, file: File): Promise<KnowledgeDocument>;
    search(botId: string, query: string, limit?: number): Promise<z.infer<typeof passages>>;
  };
  deliveries: Log<Delivery, z.output<typeof deliveryQuery>> & {
    retry(botId: string, id: string): Promise<Delivery>;
  };
  /** Visitors' conversations. An operator key reaches only these. */
  sessions: {
    list(query?: Partial<support.SessionQuery>): Promise<Page<support.SessionSummary>>;
    get(id: string): Promise<support.SessionDetail>;
    reply(id: string, message: z.input<typeof support.operatorMessage>): Promise<support.ChatMessage>;
    takeover(id: string, by?: z.input<typeof support.takeover>): Promise<support.SessionSummary>;
    resolve(id: string): Promise<support.SessionSummary>;
    delete(id: string): Promise<Deleted>;
    /** Changes as they happen, until the connection ends. */
    events(signal?: AbortSignal): AsyncIterable<support.OperatorEvent>;
  };
  approvals: {
    list(query?: Partial<PageQuery>): Promise<Page<Approval>>;
    answer(id: string, approve: boolean): Promise<z.infer<typeof triggers.approvalAnswered>>;
  };
  notifications: {
    list(query?: Partial<PageQuery> & { unread?: boolean }): Promise<Page<Notification>>;
    /** With no id, it marks them all. */
    markRead(id?: string): Promise<{ read: true }>;
  };
  reminders: Omit<Resource<[], triggers.Reminder, z.input<typeof triggers.newReminder>, never>, 'get' | 'update'>;
  keys: Omit<
    Resource<[], ApiKey, z.input<typeof newKey>, never, PageQuery, z.infer<typeof createdKey>>,
    'get' | 'update'
  >;
  testConnection(service: Service): Promise<ConnectionTest>;
}

const at = (...segments: string[]): string => `/v1/dashboard/${segments.map(segment).join('/')}`;

export function dashboardApi({ get, write, send }: Transport): DashboardApi {
  function resource<Item, Created = Item>(name: string): Resource<[], Item, unknown, unknown, object, Created> {
    return {
      list: (query) => get(at(name), query),
      get: (id) => get(at(name, id)),
      create: (fields) => write('POST', at(name), fields),
      update: (id, change) => write('PATCH', at(name, id), change),
      delete: (id) => write('DELETE', at(name, id)),
    };
  }

  function ofBot<Item, Created = Item>(name: string): Resource<OfBot, Item, unknown, unknown, object, Created> {
    return {
      list: (bot, query) => get(at('bots', bot, name), query),
      get: (bot, id) => get(at('bots', bot, name, id)),
      create: (bot, fields) => write('POST', at('bots', bot, name), fields),
      update: (bot, id, change) => write('PATCH', at('bots', bot, name, id), change),
      delete: (bot, id) => write('DELETE', at('bots', bot, name, id)),
    };
  }

  async function state(
    method: string,
    bot: string,
    body?: State,
    etag?: string,
  ): ReturnType<DashboardApi['state']['get']> {
    const response = await send(method, at('bots', bot, 'state'), { body, headers: etag ? { 'if-match': etag } : {} });
    return { state: (await response.json()) as State, etag: response.headers.get('etag') ?? '' };
  }

  return {
    bots: resource('bots'),
    actions: ofBot('actions'),
    triggers: {
      ...ofBot('triggers'),
      newSecret: (bot, id, change) => write('POST', at('bots', bot, 'triggers', id, 'secret'), change),
      test: (bot, id, body) => write('POST', at('bots', bot, 'triggers', id, 'test'), { body }),
      build: (bot, text) => write('POST', at('bots', bot, 'builder', 'messages'), { text }),
    },
    runs: {
      ...ofBot<Run>('runs'),
      retry: (bot, id) => write('POST', at('bots', bot, 'runs', id, 'retry')),
      cancel: (bot, id) => write('POST', at('bots', bot, 'runs', id, 'cancel')),
    },
    state: { get: (bot) => state('GET', bot), replace: (bot, body, etag) => state('PUT', bot, body, etag) },
    knowledge: {
      ...ofBot<KnowledgeDocument>('knowledge'),
      upload(bot, file) {
        const form = new FormData();
        form.set('file', file);
        return write('POST', at('bots', bot, 'knowledge'), form);
      },
      search: (bot, query, limit) => write('POST', at('bots', bot, 'knowledge', 'search'), { query, limit }),
    },
    deliveries: {
      ...ofBot<Delivery>('deliveries'),
      retry: (bot, id) => write('POST', at('bots', bot, 'deliveries', id, 'retry')),
    },
    sessions: {
      ...resource<support.SessionDetail>('sessions'),
      reply: (id, message) => write('POST', at('sessions', id, 'messages'), message),
      takeover: (id, by) => write('POST', at('sessions', id, 'takeover'), by),
      resolve: (id) => write('POST', at('sessions', id, 'resolve')),
      async *events(signal) {
        yield* readEvents<support.OperatorEvent>(await send('GET', at('sessions', 'events'), { signal }));
      },
    },
    approvals: {
      ...resource<Approval>('approvals'),
      answer: (id, approve) => write('POST', at('approvals', id), { approve }),
    },
    notifications: {
      ...resource<Notification>('notifications'),
      markRead: (id) => write('POST', at('notifications', ...(id === undefined ? [] : [id]), 'read')),
    },
    reminders: resource('reminders'),
    keys: resource('keys'),
    testConnection: (service) => write('POST', at('connections', service, 'test')),
  };
}
