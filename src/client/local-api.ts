import type { z } from 'zod';
import type { deletedFact, Fact, factChange, updatedFact } from '../protocol/facts.ts';
import type { askReply, muteReply, saidReply } from '../protocol/remote.ts';
import type { ChatHit } from '../protocol/search.ts';
import type * as sessions from '../protocol/sessions.ts';
import type { ModelCheck, SettingsChange, SettingsView, settingsSaved } from '../protocol/settings.ts';
import type { Status } from '../protocol/status.ts';
import { segment, type Transport } from './transport.ts';

/** The calls under `/api`, which only the owner listener answers. */
export interface LocalApi {
  status(): Promise<Status>;
  /** Has the open orb say this. Resolves when it begins to. */
  say(text: string): Promise<z.infer<typeof saidReply>>;
  /** Asks the owner through the open orb. The answer is `null` when none came in time. */
  ask(question: string, timeoutSeconds?: number): Promise<z.infer<typeof askReply>>;
  /** With no argument, it toggles. */
  mute(muted?: boolean): Promise<z.infer<typeof muteReply>>;
  chats: {
    list(): Promise<sessions.Session[]>;
    /** Makes it the live chat, as `resume` does. */
    create(name?: string): Promise<z.infer<typeof sessions.liveSession>>;
    resume(id: string): Promise<z.infer<typeof sessions.liveSession>>;
    rename(id: string, name: string): Promise<z.infer<typeof sessions.renamedSession>>;
    delete(id: string): Promise<z.infer<typeof sessions.deletedSession>>;
    messages(id: string): Promise<sessions.TranscriptLine[]>;
    /** A typed turn. A tool that needs approval is not run. */
    send(id: string, text: string): Promise<z.infer<typeof sessions.typedAnswer>>;
    search(query: string, limit?: number): Promise<ChatHit[]>;
  };
  facts: {
    list(): Promise<Fact[]>;
    create(fact: z.input<typeof factChange>): Promise<Fact>;
    update(id: string, fact: z.input<typeof factChange>): Promise<z.infer<typeof updatedFact>>;
    delete(id: string): Promise<z.infer<typeof deletedFact>>;
  };
  settings: {
    get(): Promise<SettingsView>;
    update(change: SettingsChange): Promise<z.infer<typeof settingsSaved>>;
    /** Asks the chosen language model for one word. */
    test(): Promise<ModelCheck>;
  };
}

export function localApi({ get, write }: Transport): LocalApi {
  const chat = (id: string): string => `/api/sessions/${segment(id)}`;
  const fact = (id: string): string => `/api/facts/${segment(id)}`;
  return {
    status: () => get('/api/status'),
    say: (text) => write('POST', '/api/say', { text }),
    ask: (question, timeout_seconds) => write('POST', '/api/ask', { question, timeout_seconds }),
    mute: (muted) => write('POST', '/api/mute', { muted }),
    chats: {
      list: () => get('/api/sessions'),
      create: (name = '') => write('POST', `/api/sessions?${new URLSearchParams({ name })}`),
      resume: (id) => write('POST', `${chat(id)}/resume`),
      rename: (id, name) => write('PUT', chat(id), { name }),
      delete: (id) => write('DELETE', chat(id)),
      messages: (id) => get(`${chat(id)}/messages`),
      send: (id, text) => write('POST', `${chat(id)}/messages`, { text }),
      search: (q, limit) => get('/api/search', { q, limit }),
    },
    facts: {
      list: () => get('/api/facts'),
      create: (body) => write('POST', '/api/facts', body),
      update: (id, body) => write('PUT', fact(id), body),
      delete: (id) => write('DELETE', fact(id)),
    },
    settings: {
      get: () => get('/api/settings'),
      update: (change) => write('PUT', '/api/settings', change),
      test: () => write('POST', '/api/settings/test'),
    },
  };
}
