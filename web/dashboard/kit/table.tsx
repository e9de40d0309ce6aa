import type { ReactNode } from 'react';
import { inWords } from '../../shared/in-words.ts';

interface Props<Row> {
  label: string;
  rows: Row[];
  /** Cells by heading, written as `last_run`. The first names the row and takes the spare width: put the link to its page there. */
  columns: Record<string, (row: Row) => ReactNode>;
  /** Buttons at the end of each row. */
  actions?(row: Row): ReactNode;
  /** Needed only for rows that have no `id`. */
  keyOf?(row: Row): string;
}

/** On a phone, each row becomes a block whose cells carry their own headings. */
export function Table<Row>({ label, rows, columns, actions, keyOf }: Props<Row>): ReactNode {
  const cells = Object.entries(columns).map(([name, cell]) => [inWords(name), cell] as const);
  return (
    <div className="table sheet">
      <table aria-label={label}>
        <thead>
          <tr>
            {cells.map(([heading]) => (
              <th key={heading}>{heading}</th>
            ))}
            {actions && (
              <th>
                <span className="unseen">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf?.(row) ?? (row as { id: string }).id}>
              {cells.map(([heading, cell]) => (
                <td key={heading} data-heading={heading}>
                  {cell(row)}
                </td>
              ))}
              {actions && (
                <td className="row-actions">
                  <div>{actions(row)}</div>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
