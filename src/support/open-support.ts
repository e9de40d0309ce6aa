import type { Mailer } from '../apps/open-apps.ts';
import type { Core } from '../core.ts';
import type { Knowledge } from '../knowledge/open-knowledge.ts';
import { keepPruned } from '../queue/keep-pruned.ts';
import type { Listener } from '../server/create-listener.ts';
import type { Outbox } from '../webhooks/open-outbox.ts';
import { answerVisitor } from './answer-visitor.ts';
import { createConversations } from './conversations.ts';
import { createDrafts } from './drafts.ts';
import { createEditSession } from './edit-session.ts';
import { mailReplies } from './mail-replies.ts';
import { operatorRoutes } from './operator-routes.ts';
import { ownerTools } from './owner-tools.ts';
import { createPresence } from './presence.ts';
import { pruneSessions, pruneUses } from './prune-sessions.ts';
import { remindOwner } from './remind-owner.ts';
import { SESSIONS_TOPIC } from './session-rows.ts';
import { trialRoute } from './trial-route.ts';
import { visitorRoutes } from './visitor-routes.ts';
import { createWriteAnswer } from './write-answer.ts';

const MOST_ANSWERS_AT_ONCE = 200;

/** The visitors' door: their chat with a bot, its handover, and what operators and the owner do with it. */
export function openSupport(core: Core, parts: { outbox: Outbox; knowledge: Knowledge; mailer: Mailer }): void {
  const { queue, listeners, nodes } = core;
  const { outbox, knowledge, mailer } = parts;
  const edit = createEditSession(core, outbox);
  const conversations = createConversations(core, edit);
  const writeAnswer = createWriteAnswer(core, knowledge);
  const drafts = createDrafts(core.bus);
  const presence = createPresence(core.bus);

  queue.work(
    'visitor-answers',
    MOST_ANSWERS_AT_ONCE,
    (job) => answerVisitor(core, { edit, writeAnswer, drafts }, job),
    { only: () => nodes.canServe('visitor'), drains: true },
  );
  queue.work('visitor-reminders', 8, (job) => remindOwner(core, edit, job));
  queue.work('visitor-mail', 2, (job) => mailReplies(core, mailer, job), {
    only: () => nodes.canUse('send_email'),
    drains: true,
  });
  keepPruned(core, SESSIONS_TOPIC, async (trx) => (await pruneUses(trx)) || pruneSessions(trx, core.settings));
  core.agent.equip(ownerTools(core, conversations));

  listeners.public.register(
    async (app: Listener) => visitorRoutes(app, core, { conversations, drafts, presence, mailer }),
    { prefix: '/v1' },
  );
  listeners.dashboard((app) => {
    operatorRoutes(app, core, { conversations, presence });
    trialRoute(app, core.bots, writeAnswer);
  });
}
