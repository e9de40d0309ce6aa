import type { ServerResponse } from 'node:http';
import type { Core } from '../../core.ts';
import { newId } from '../../db/new-id.ts';
import type { BuilderReply } from '../../protocol/triggers.ts';
import { HttpError } from '../../server/http-error.ts';
import type { Approvals } from '../runs/approvals.ts';
import type { AwaitRun } from '../runs/await-run.ts';
import type { Ledger } from '../runs/ledger.ts';
import type { RunHead } from '../runs/stored-run.ts';
import type { Triggers } from '../triggers.ts';

/** A message to the builder is a run for the owner, so its approvals outlive a restart like any other's. */
export interface Builder {
  send(botId: string, text: string, response: ServerResponse): Promise<BuilderReply>;
  /** Waits until the run ends or asks. A client that has hung up is shown no secret, which stays for the dashboard. */
  reply(run: Pick<RunHead, 'id' | 'bot_id'>, response: ServerResponse): Promise<BuilderReply>;
}

export function createBuilder(
  { commit, bots }: Core,
  parts: { ledger: Ledger; triggers: Triggers; approvals: Approvals; awaitRun: AwaitRun },
): Builder {
  const reply: Builder['reply'] = async ({ id, bot_id }, response) => {
    const run = await parts.awaitRun(id, response);
    const created = response.destroyed ? [] : await parts.triggers.reveal(bot_id, 'unseen_in', id);
    const [approval = null] = (await parts.approvals.list({ limit: 1 }, id)).items;
    const answer = approval ? `${approval.question} Do you approve?` : run?.answer;
    const failure = run?.error ?? 'The builder was stopped before it answered.';
    if (typeof answer !== 'string' && !created.length) throw new HttpError(502, failure);
    return {
      run_id: id,
      answer: answer ?? `The trigger was created, and then the builder failed. ${failure}`,
      created,
      approval,
    };
  };

  return {
    reply,
    async send(botId, text, response) {
      const { id: bot_id } = await bots.get(botId);
      const id = newId('run');
      await commit((trx) => parts.ledger.add(trx, { audience: 'owner', botId, text }, [{ id, body: null }]));
      return reply({ id, bot_id }, response);
    },
  };
}
