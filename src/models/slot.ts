import type { Logger } from 'pino';
import type { ModelsStatus } from '../protocol/status.ts';
import type { Engine } from './speech.ts';
import { createModelStore, type ModelStore } from './store/model-store.ts';
import { unlessAborted } from './unless-aborted.ts';

/** Holds the engine that the settings choose, and swaps it when they change. */
export interface Slot<E> {
  /** Waits for the engine. One that has been replaced stays open until its last lease is released. */
  lease(signal?: AbortSignal): Promise<{ engine: E; release(): void }>;
  use<Result>(work: (engine: E) => Promise<Result>, signal?: AbortSignal): Promise<Result>;
  /** The engine, if it is open now. */
  peek(): E | undefined;
  /** Opens the engine again if the choice has changed, or if it failed to open. */
  refresh(): void;
  status(): ModelsStatus;
  close(): Promise<void>;
}

export interface SlotSetup<E, Choice> {
  /** Finishes "Loading …". */
  label: string;
  dir: string;
  log: Logger;
  /** Plain data: two choices are the same when their JSON is. */
  choose(): Choice;
  open(choice: Choice, store: ModelStore): Promise<E>;
  /** Runs once the engine is open. The status says "Ready" only when it has finished. */
  onReady?(): unknown;
}

interface Tenant<E> {
  key: string;
  store: ModelStore;
  opened: Promise<E>;
  replaced: PromiseWithResolvers<undefined>;
  engine?: E;
  ready?: boolean;
  error?: Error;
  leases: number;
}

export function createSlot<E extends Engine, Choice>(setup: SlotSetup<E, Choice>): Slot<E> {
  const { label, dir, log } = setup;
  const retired = new Set<Tenant<E>>();
  let closed = false;
  let current = admit();

  function admit(): Tenant<E> {
    const choice = setup.choose();
    // A store of its own, so that a download stops when its model is no longer wanted.
    const store = createModelStore({ dir, log });
    const opened = setup.open(choice, store);
    const tenant: Tenant<E> = {
      key: JSON.stringify(choice),
      store,
      opened,
      replaced: Promise.withResolvers(),
      leases: 0,
    };
    opened.then(
      async (engine) => {
        tenant.engine = engine;
        if (retired.has(tenant)) return sweep();
        if (setup.onReady) await setup.onReady();
        tenant.ready = true;
      },
      (error: Error) => {
        tenant.error = error;
        if (!retired.delete(tenant)) log.error({ err: error }, `Could not load ${label}. ${error.message}`);
      },
    );
    return tenant;
  }

  async function sweep(): Promise<void> {
    const done = [...retired].filter(({ engine, error, leases }) => (engine || error) && (leases === 0 || closed));
    for (const tenant of done) retired.delete(tenant);
    await Promise.all(done.map(({ engine }) => engine?.close()));
  }

  function retire(tenant: Tenant<E>): Promise<void> {
    retired.add(tenant);
    tenant.store.close();
    tenant.replaced.resolve(undefined);
    return sweep();
  }

  function refresh(): void {
    if (closed || (!current.error && current.key === JSON.stringify(setup.choose()))) return;
    void retire(current);
    current = admit();
  }

  async function lease(signal?: AbortSignal): Promise<{ engine: E; release(): void }> {
    if (current.error) refresh();
    while (!current.engine) {
      if (closed) throw new Error('Beckon is stopping.');
      await unlessAborted(Promise.race([current.replaced.promise, current.opened]), signal);
    }
    const tenant = current;
    tenant.leases++;
    function release(): void {
      tenant.leases--;
      void sweep();
    }
    return { engine: current.engine, release };
  }

  return {
    lease,
    async use(work, signal) {
      const { engine, release } = await lease(signal);
      return work(engine).finally(release);
    },
    peek: () => current.engine,
    refresh,
    status() {
      const { ready, error, store } = current;
      if (ready) return { ready: true, stage: 'Ready', progress: 1, indeterminate: false, error: null };
      if (error)
        return {
          ready: false,
          stage: `Could not load ${label}`,
          progress: 0,
          indeterminate: false,
          error: error.message,
        };
      const activity = store.activity() ?? { stage: `Loading ${label}`, progress: 0, indeterminate: true };
      return { ready: false, ...activity, error: null };
    },
    close() {
      closed = true;
      return retire(current);
    },
  };
}

/** One status for several slots: a failure comes first, then a download, then anything else that is unfinished. */
export function combinedStatus(slots: Pick<Slot<unknown>, 'status'>[]): ModelsStatus {
  const unfinished = slots.map((slot) => slot.status()).filter(({ ready }) => !ready);
  return (
    unfinished.find(({ error }) => error) ??
    unfinished.find(({ indeterminate }) => !indeterminate) ??
    unfinished[0] ?? { ready: true, stage: 'Ready', progress: 1, indeterminate: false, error: null }
  );
}
