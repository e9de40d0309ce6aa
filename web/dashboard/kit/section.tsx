import { type ReactNode, useId } from 'react';

interface Props {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  /** For content that has a surface of its own, such as a table. */
  bare?: boolean;
  children?: ReactNode;
}

/** A titled part of a page. */
export function Section({ title, lead, actions, bare, children }: Props): ReactNode {
  const id = useId();
  return (
    <section className={bare ? 'section' : 'section sheet padded'} aria-labelledby={id}>
      <div className="section-head">
        <div>
          <h2 id={id}>{title}</h2>
          {lead && <p className="hint">{lead}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
