import { familyOf } from '../measure-usage.ts';

/** Stops a process and its descendants from using any CPU, until the function that this gives is called. */
export async function freeze(pid: number): Promise<() => void> {
  const pids = await familyOf(pid);
  const signal = (name: NodeJS.Signals): void => {
    for (const member of pids) {
      try {
        process.kill(member, name);
      } catch {
        // It has ended by itself.
      }
    }
  };
  const thaw = (): void => {
    process.off('exit', thaw);
    signal('SIGCONT');
  };
  // A stopped child would never notice that its parent is gone.
  process.prependOnceListener('exit', thaw);
  signal('SIGSTOP');
  return thaw;
}
