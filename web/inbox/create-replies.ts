import type { ApiError } from '../shared/call-api.ts';
import { newClientId } from '../shared/new-client-id.ts';
import { remembered } from '../shared/remembered.ts';

export interface Reply {
  id: string;
  sid: string;
  text: string;
  problem?: string;
}

/** What the operator has written and the server does not have yet. It outlives a reload of the tab. */
export interface Replies {
  draft(sid: string): string;
  setDraft(sid: string, text: string): void;
  unsent(sid: string): Reply[];
  send(sid: string): void;
  /** Puts a reply that failed back in the draft. */
  takeBack(reply: Reply): void;
  confirm(id: string | null): void;
  /** Resolves when each reply has been sent, or one has failed. */
  flush(): Promise<void>;
}

const stored = remembered('sessionStorage', 'beckon-inbox-replies');

export const forgetReplies = (): void => stored.write('');

export function createReplies(post: (reply: Reply) => Promise<void>, onChange: () => void): Replies {
  const kept: { drafts: Record<string, string>; queue: Reply[] } = JSON.parse(
    stored.read() || '{"drafts":{},"queue":[]}',
  );
  let flushed = Promise.resolve();

  function save(): void {
    stored.write(JSON.stringify(kept));
    onChange();
  }

  function setDraft(sid: string, text: string): void {
    if (text) kept.drafts[sid] = text;
    else delete kept.drafts[sid];
    save();
  }

  function confirm(id: string | null): void {
    if (!kept.queue.some((reply) => reply.id === id)) return;
    kept.queue = kept.queue.filter((reply) => reply.id !== id);
    save();
  }

  async function sendInOrder(): Promise<void> {
    const heldUp = new Map<string, string>();
    for (const reply of kept.queue) {
      if (!kept.queue.includes(reply)) continue;
      reply.problem = heldUp.get(reply.sid);
      save();
      if (reply.problem) continue;
      try {
        await post(reply);
        confirm(reply.id);
      } catch (error) {
        reply.problem = (error as ApiError).message;
        heldUp.set(reply.sid, 'It waits for the reply before it.');
        save();
      }
    }
  }

  function flush(): Promise<void> {
    flushed = flushed.then(sendInOrder);
    return flushed;
  }

  const draft = (sid: string): string => (Object.hasOwn(kept.drafts, sid) ? (kept.drafts[sid] as string) : '');
  return {
    draft,
    setDraft,
    confirm,
    flush,
    unsent: (sid) => kept.queue.filter((reply) => reply.sid === sid),
    send(sid) {
      kept.queue = [...kept.queue, { id: newClientId(), sid, text: draft(sid).trim() }];
      setDraft(sid, '');
      void flush();
    },
    takeBack({ id, sid, text }) {
      confirm(id);
      setDraft(sid, [text, draft(sid)].filter(Boolean).join('\n'));
    },
  };
}
