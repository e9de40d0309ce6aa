import type { ReactNode } from 'react';
import type { Approval } from '../../../../src/protocol/runs.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { Time } from '../../kit/time.tsx';
import { SingleClick } from '../parts/single-click.tsx';

const ONE_LINE_CHARACTERS = 80;
/** They would reorder or hide a part of what is approved. */
const UNSEEN_MARKS = /[\p{Bidi_Control}\u200b\u{e0000}-\u{e007f}]/gu;

function spelt(value: unknown): string {
  const indent = JSON.stringify(value).length > ONE_LINE_CHARACTERS ? 2 : 0;
  const text = typeof value === 'string' && value ? value : JSON.stringify(value, null, indent);
  return text.replace(UNSEEN_MARKS, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}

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
      <strong>{spelt(question)}</strong>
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
          <dd className="prose">{spelt(value)}</dd>
        </dl>
      ))}
      <SingleClick>
        <ActionButton label="Approve" about={tool} primary onClick={() => onAnswer(true)} />
        <ActionButton label="Deny" about={tool} onClick={() => onAnswer(false)} />
        <span className="hint">
          Unanswered, it is denied <Time at={expires_at} />. <a href={`#/runs/${bot_id}/${run_id}`}>See the run</a>
        </span>
      </SingleClick>
    </article>
  );
}
