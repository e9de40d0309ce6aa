import type { ModelsStatus } from '../../protocol/status.ts';

export interface ProgressLine {
  show(activity: Pick<ModelsStatus, 'stage' | 'progress' | 'indeterminate'>): void;
  clear(): void;
}

const BAR_WIDTH = 24;

/** A bar that redraws itself on a terminal. Elsewhere it prints a line for each stage and each quarter of it. */
export function createProgressLine(stream: NodeJS.WriteStream): ProgressLine {
  const printed = new Set<string>();
  const clear = (): void => void (stream.isTTY && stream.write('\r\x1b[2K'));
  return {
    clear,
    show({ stage, progress, indeterminate }) {
      const percent = indeterminate ? '…' : ` ${Math.floor(progress * 100)}%`;
      if (stream.isTTY) {
        const bar = indeterminate ? '' : `${'█'.repeat(progress * BAR_WIDTH).padEnd(BAR_WIDTH, '░')} `;
        clear();
        stream.write(`${bar}${stage}${percent}`.slice(0, (stream.columns || 80) - 1));
        return;
      }
      const step = `${stage} ${Math.floor(progress * 4)}`;
      if (!printed.has(step)) stream.write(`${stage}${percent}\n`);
      printed.add(step);
    },
  };
}
