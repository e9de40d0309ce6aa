import type { Cluster, DatabaseKind } from './cluster.ts';
import type { Dice } from './dice.ts';
import type { Door } from './door.ts';
import type { Excuses, Sent } from './evidence.ts';
import type { Outside } from './outside.ts';
import type { Shop } from './shop.ts';

/** A running Beckon under traffic, for a fault to act on. */
export interface Stage extends Cluster {
  short: boolean;
  dice: Dice;
  door: Door;
  shop: Shop;
  outside: Outside;
  sent: Sent;
  /** Resolves once this many more signals have been acknowledged. */
  progress(signals: number): Promise<void>;
}

export interface Fault {
  /** For `--only`. */
  name: string;
  title: string;
  /** How many nodes it takes, on each database where it applies. */
  nodes: Partial<Record<DatabaseKind, number>>;
  /** Where the short form has it. */
  short: DatabaseKind[];
  excuses: Excuses;
  smallDisk?: true;
  /** The embedded model, in place of the scripted one. */
  embedded?: true;
  env?: Record<string, string>;
  /** Does the harm, and ends what it alone can end. It throws when Beckon breaks a promise in the meantime. */
  inflict(stage: Stage): Promise<void>;
}
