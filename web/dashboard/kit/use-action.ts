import { use, useRef, useState } from 'react';
import { ChangesContext } from './changes.ts';

export interface Action {
  /** Ignored while the last one is under way. Resolves to whether it succeeded; what it throws becomes `problem`. */
  run(work: () => unknown): Promise<boolean>;
  busy: boolean;
  problem?: string;
}

/** Something that the owner does. Afterwards, all live data on the page is read again. */
export function useAction(): Action {
  const changes = use(ChangesContext);
  const running = useRef(false);
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false });

  async function run(work: () => unknown): Promise<boolean> {
    if (running.current) return false;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
      return true;
    } catch (error) {
      setState({ busy: false, problem: (error as Error).message });
      return false;
    } finally {
      running.current = false;
      changes.refresh();
    }
  }
  return { run, ...state };
}
