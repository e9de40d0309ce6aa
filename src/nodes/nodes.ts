import { sql } from 'kysely';
import type { Logger } from 'pino';
import type { Audience } from '../agent/audiences.ts';
import type { Agent } from '../agent/create-agent.ts';
import type { Commit } from '../db/group-commit.ts';
import type { Database } from '../db/schema.ts';
import type { Bus } from '../queue/bus.ts';
import type { Settings } from '../settings/settings.ts';
import { bestEquipped, lacking, type Peer, readProfile } from './profile.ts';

/** What this node should take on, given what the others can do. A node that is alone takes on everything. */
export interface Nodes {
  /** False under `--public-only`. */
  isOwner: boolean;
  /** False while it lacks the provider, or a tool that this audience could use. */
  canServe(audience: Audience): boolean;
  /** False while another node has this tool and this one does not. */
  canUse(tool: string): boolean;
}

export interface Membership extends Nodes {
  /** This node's settings, with the owner node's values for those that all must share. */
  settings: Settings;
  /** Resolves once this node has work for a language model. */
  needsModel: Promise<void>;
  /** Compares this node with the others on PostgreSQL, now and until the returned function is called. */
  join(agent: Agent): Promise<() => Promise<void>>;
}

export interface NodeParts {
  db: Database;
  commit: Commit;
  bus: Bus;
  settings: Settings;
  log: Logger;
  name: string;
  isOwner: boolean;
}

const TOPIC = 'nodes';
const REPORT_MS = 20_000;
const ALIVE_MS = 3 * REPORT_MS;
/** Work waits this long for a public node that could do it. The owner node is never forgotten, only replaced. */
const REMEMBERED_MS = 10 * 60_000;
const MOST_NAMED = 8;
const WORK: Record<Audience, string> = {
  task: '"acknowledge" and scheduled runs',
  caller: '"wait" runs',
  owner: 'messages to the builder',
  visitor: "visitors' questions",
};
const AUDIENCES = Object.keys(WORK) as Audience[];
/** By the database's clock. */
const NOW = sql<number>`(extract(epoch from now()) * 1000)::bigint`;

function complaint(own: Peer, best: Peer): string | undefined {
  const left = AUDIENCES.filter((audience) => lacking(own, best, audience).length);
  const missing = [...new Set(left.flatMap((audience) => lacking(own, best, audience)))];
  if (!missing.length) return;
  const list = `${missing.slice(0, MOST_NAMED).join(', ')}${missing.length > MOST_NAMED ? ' and more' : ''}`;
  const work = left.map((audience) => WORK[audience]).join(', ');
  return `This node lacks ${list}, which the node ${best.name} has. It takes no ${work} until its settings match.`;
}

export function createNodes({ db, commit, bus, settings, log, name, isOwner }: NodeParts): Membership {
  const modelNeeded = Promise.withResolvers<void>();
  let peers: Peer[] = [];
  let own: Peer | undefined;
  let unserved = new Set<Audience>();
  let said: string | undefined;
  if (isOwner) modelNeeded.resolve();

  async function compare(): Promise<void> {
    const rows = await db
      .selectFrom('nodes')
      .select(['name', 'owner', 'profile', sql<number>`${NOW} - seen_at`.as('age')])
      .orderBy('since')
      .orderBy('name')
      .execute();
    peers = rows.map((row) => ({
      ...JSON.parse(row.profile),
      name: row.name,
      owner: row.owner === 1,
      alive: row.age < ALIVE_MS,
    }));
    const [self, best] = [peers.find((peer) => peer.name === name), bestEquipped(peers)];
    if (!self || !best) return;
    own = self;
    unserved = new Set(AUDIENCES.filter((audience) => lacking(self, best, audience).length));
    if (unserved.size < AUDIENCES.length) modelNeeded.resolve();
    const saying = complaint(self, best);
    if (saying === said) return;
    log.warn(saying ?? 'This node now has what the others have, and takes every kind of work.');
    said = saying;
  }

  async function report(agent: Agent): Promise<void> {
    const profile = JSON.stringify(await readProfile(agent, settings));
    await commit(async (trx) => {
      const gone = sql<boolean>`case owner when 1 then ${+isOwner} = 1 else seen_at < ${NOW} - ${REMEMBERED_MS} end`;
      await trx.deleteFrom('nodes').where('name', '!=', name).where(gone).execute();
      const before = await trx.selectFrom('nodes').selectAll().where('name', '=', name).executeTakeFirst();
      const same = before?.profile === profile && before.owner === +isOwner;
      const values = { owner: +isOwner, profile, seen_at: NOW, since: same ? before.since : NOW };
      await trx
        .insertInto('nodes')
        .values({ name, ...values })
        .onConflict((conflict) => conflict.column('name').doUpdateSet(values))
        .execute();
      if (!same) bus.publishOnCommit(trx, TOPIC);
    });
    await compare();
  }

  return {
    isOwner,
    canServe: (audience) => !unserved.has(audience),
    canUse: (tool) => !own || tool in own.tools || !peers.some(({ tools }) => tool in tools),
    needsModel: modelNeeded.promise,
    settings: isOwner
      ? settings
      : { ...settings, get: (key) => (peers.find(({ owner }) => owner)?.settings[key] as never) ?? settings.get(key) },
    async join(agent) {
      let latest = report(agent);
      await latest;
      let left = false;
      /** One at a time, so that an older reading never replaces a newer one. */
      const inTurn = (step: () => Promise<void>) => (): void => {
        if (!left)
          latest = latest.then(step).catch((error) => log.debug({ err: error }, 'Nodes could not be compared.'));
      };
      const reportAgain = inTurn(() => report(agent));
      const timer = setInterval(reportAgain, REPORT_MS).unref();
      settings.onChange(reportAgain);
      bus.subscribe('connected_apps', reportAgain);
      bus.subscribe(TOPIC, inTurn(compare));
      // Covers a node that joined between the first comparison and the subscription.
      inTurn(compare)();
      return async () => {
        clearInterval(timer);
        inTurn(async () => {
          const row = { seen_at: sql<number>`${NOW} - ${ALIVE_MS}` };
          await commit((trx) => trx.updateTable('nodes').set(row).where('name', '=', name).execute());
          bus.publish(TOPIC);
        })();
        left = true;
        await latest;
      };
    },
  };
}
