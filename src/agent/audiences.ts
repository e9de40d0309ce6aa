import type { Commit } from '../db/group-commit.ts';
import type { RevealedSecret } from '../protocol/frames.ts';

/** Who will read what a run says. It is fixed when the run is accepted. */
export type Audience = 'owner' | 'task' | 'caller' | 'visitor';

/**
 * - `yes`, `no`: as they say.
 * - `by_mode`: asks the owner first, unless `HITL_MODE` is `never`.
 * - `granted`: only if the trigger or bot lists the tool.
 * - `granted_or_ask`: at once if it is listed, and otherwise once the owner approves.
 */
export type Rule = 'yes' | 'no' | 'by_mode' | 'granted' | 'granted_or_ask';

interface Row extends Record<Audience, Rule> {
  /** Asks in every mode while untrusted text is in the context. */
  guarded?: true;
  /** Has an effect that cannot be taken back, so it is never repeated unasked. */
  acts?: true;
}

/** Who may see and do what. Every tool, and every piece of a prompt, names one of these rows. */
export const ACCESS: Record<Access, Row> = {
  /** Holds nothing private and changes nothing. */
  open: { owner: 'yes', task: 'yes', caller: 'yes', visitor: 'yes' },
  /** Facts, past chats, notifications, the run log, mail, calendar events; the companion's instructions and knowledge. */
  private: { owner: 'yes', task: 'yes', caller: 'no', visitor: 'no' },
  /** Busy times, the state that the audience may see, and notifying the owner. */
  business: { owner: 'yes', task: 'yes', caller: 'yes', visitor: 'no' },
  mail_owner: { owner: 'yes', task: 'yes', caller: 'yes', visitor: 'no', acts: true },
  change_memory: { owner: 'yes', task: 'granted_or_ask', caller: 'no', visitor: 'no', guarded: true, acts: true },
  /** The web, sending mail, actions, and connected tools that the owner has marked public. */
  outward: { owner: 'by_mode', task: 'granted_or_ask', caller: 'granted', visitor: 'granted', acts: true },
  /** Every other connected tool. */
  outward_private: { owner: 'by_mode', task: 'granted_or_ask', caller: 'no', visitor: 'no', acts: true },
  /** Changing triggers and reminders. */
  manage: { owner: 'yes', task: 'no', caller: 'no', visitor: 'no', guarded: true, acts: true },
  answer_visitor: { owner: 'by_mode', task: 'no', caller: 'no', visitor: 'no', guarded: true, acts: true },
  hand_over: { owner: 'no', task: 'no', caller: 'no', visitor: 'yes' },
};

export type Access =
  | 'open'
  | 'private'
  | 'business'
  | 'mail_owner'
  | 'change_memory'
  | 'outward'
  | 'outward_private'
  | 'manage'
  | 'answer_visitor'
  | 'hand_over';

/** On whose behalf a run works. */
export interface Scope {
  audience: Audience;
  bot: { id: string; companion: boolean };
  /** The tools that the trigger or bot lists. */
  granted?: readonly string[];
  /** The chat or visitor conversation, when there is one. */
  sessionId?: string;
  /** The visitor's identity, when their site has signed it. */
  visitor?: { id?: string; name?: string; email?: string };
  /** Shows the owner a secret that must not reach the model. Missing when the owner's client cannot show one. */
  reveal?(secret: RevealedSecret): void;
  /** Takes a picture of the owner's screen. Missing unless they are sharing it. */
  screen?(): Promise<string>;
  /** In a durable run: stores a tool's effect together with the record that the tool ran, so that neither is repeated. */
  commit?: Commit;
}
