import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../../shared/icon-button.tsx';

interface Props<Row> {
  /** What a row is, such as "Header". */
  noun: string;
  rows: Row[];
  onChange(rows: Row[]): void;
  children(row: Row, change: (change: Partial<Row>) => void): ReactNode;
}

/** Groups of fields, each of which can be removed. */
export function Rows<Row extends { key: number }>({ noun, rows, onChange, children }: Props<Row>): ReactNode {
  return rows.map((row, index) => (
    <fieldset key={row.key} className="field-row" aria-label={`${noun} ${index + 1}`}>
      <div className="columns narrow">
        {children(row, (change) => onChange(rows.with(index, { ...row, ...change })))}
      </div>
      <IconButton
        icon={Trash2}
        label={`Remove ${noun.toLowerCase()} ${index + 1}`}
        onClick={() => onChange(rows.toSpliced(index, 1))}
      />
    </fieldset>
  ));
}
