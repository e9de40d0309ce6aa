import type { ReactNode } from 'react';
import type { Approval } from '../../../../src/protocol/runs.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { Time } from '../../kit/time.tsx';

/** Every argument is shown whole, since the owner answers for all of it. */
export function ApprovalCard({
  approval,
  onAnswer,
}: {
  approval: Approval;
  onAnswer(yes: boolean): unknown;
}): ReactNode {
  const { bot_id, run_id, tool, args, question, expires_at } = approval;
  return (
    <article className="asking sheet padded stack" aria-label={question}>
      <strong>{question}</strong>
      <dl>
        <dt>Tool</dt>
        <dd>
          <code>{tool}</code>
        </dd>
      </dl>
      {Object.entries(Object(args)).map(([name, value]) => (
        <dl key={name}>
          <dt>
            <code>{name}</code>
          </dt>
          <dd className="prose">{typeof value === 'string' ? value : JSON.stringify(value, null, 2)}</dd>
        </dl>
      ))}
      <div className="row">
        <ActionButton label="Approve" about={tool} primary onClick={() => onAnswer(true)} />
        <ActionButton label="Deny" about={tool} onClick={() => onAnswer(false)} />
        <span className="hint">
          Unanswered, it is denied <Time at={expires_at} />. <a href={`#/runs/${bot_id}/${run_id}`}>See the run</a>
        </span>
      </div>
    </article>
  );
}
