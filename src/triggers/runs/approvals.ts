import type { Selectable } from 'kysely';
import type { Core } from '../../core.ts';
import type { Commit } from '../../db/group-commit.ts';
import { newId } from '../../db/new-id.ts';
import { pageOf } from '../../db/page-of.ts';
import type { Database, Tables } from '../../db/schema.ts';
import type { Page, PageQuery } from '../../protocol/page.ts';
import type { Approval } from '../../protocol/runs.ts';
import { HttpError } from '../../server/http-error.ts';
import type { Ledger } from './ledger.ts';
import { findHead, type RunHead } from './stored-run.ts';

export type StoredApproval = Selectable<Tables['approvals']>;
export type Request = Pick<StoredApproval, 'position' | 'tool' | 'args' | 'question'>;

/** Changes are published on the `approvals` topic. */
export interface Approvals {
  /** The open ones, of one run or of all. */
  list(query: PageQuery, runId?: string): Promise<Page<Approval>>;
  /** Every request of a run that has not ended, whatever became of it. */
  ofRun(runId: string): Promise<StoredApproval[]>;
  ask(trx: Database, run: RunHead, request: Request): Promise<void>;
  /** Resolves to the run, which goes on either way. Fails with a 404 unless the approval is open. */
  answer(id: string, approve: boolean): Promise<RunHead>;
  /** Denies a run's request if its time is up, and otherwise resolves to when it will be. */
  expire(commit: Commit, runId: string): Promise<number | undefined>;
}

const SILENCE_MS = 24 * 3_600_000;

const open = (db: Database) => db.selectFrom('approvals').selectAll().where('decision', '=', 'open');

function toApproval({ seq: _seq, position: _position, decision: _decision, ...row }: StoredApproval): Approval {
  return { ...row, args: JSON.parse(row.args) };
}

export function createApprovals({ db, commit, bus, notify }: Core, ledger: Ledger): Approvals {
  async function decide(trx: Database, row: StoredApproval, decision: StoredApproval['decision']): Promise<RunHead> {
    await trx.updateTable('approvals').set({ decision }).where('id', '=', row.id).execute();
    const run = (await findHead(trx, row.run_id)) as RunHead;
    await ledger.resume(trx, run);
    return run;
  }

  return {
    list: (query, runId) => pageOf(runId ? open(db).where('run_id', '=', runId) : open(db), query, toApproval),
    ofRun: (runId) => db.selectFrom('approvals').selectAll().where('run_id', '=', runId).execute(),
    async ask(trx, run, request) {
      const times = {
        created_at: new Date().toISOString(),
        expires_at: new Date(Date.now() + SILENCE_MS).toISOString(),
      };
      await trx
        .insertInto('approvals')
        .values({ ...request, ...times, id: newId('apr'), bot_id: run.bot_id, run_id: run.id, decision: 'open' })
        .execute();
      await ledger.stepAside(trx, run);
      await notify(trx, 'approval', `${request.question} It is waiting for your approval.`);
    },
    async answer(id, approve) {
      const run = await commit(async (trx) => {
        const row = await open(trx).where('id', '=', id).executeTakeFirst();
        return row && decide(trx, row, approve ? 'approved' : 'denied');
      });
      if (!run) throw new HttpError(404, 'There is no open approval with this id. It may have been answered already.');
      bus.publish('approvals', id);
      bus.publish('runs', run.id);
      return run;
    },
    async expire(leased, runId) {
      const dueAt = await leased(async (trx) => {
        const row = await open(trx).where('run_id', '=', runId).executeTakeFirst();
        if (!row || Date.parse(row.expires_at) > Date.now()) return row && Date.parse(row.expires_at);
        await decide(trx, row, 'expired');
        await notify(trx, 'approval_expired', `This got no answer in 24 hours, so it was denied: ${row.question}`);
      });
      bus.publish('approvals');
      return dueAt;
    },
  };
}
