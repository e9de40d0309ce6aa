import { type ReactNode, useEffect, useState } from 'react';
import type { Approval } from '../state/conversation.ts';

/** Text as it is and the rest as JSON, with the characters that could reorder what the owner reads spelled out. */
function literally(value: unknown): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
  return text.replace(/\p{Bidi_Control}/gu, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

interface Props {
  approval: Approval;
  onAnswer(requestId: string, approve: boolean): void;
}

export function ApprovalCard({ approval, onAnswer }: Props): ReactNode {
  const { request_id: id, tool, args, askedAt, timeout_seconds: allowed } = approval;
  const [now, setNow] = useState(askedAt);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const left = Math.max(0, Math.round(allowed - (now - askedAt) / 1000));
  const entries = Object.entries(typeof args === 'object' ? (args ?? {}) : { input: args ?? '' });

  return (
    <section className="approval card" aria-label="Approval">
      <h2 role="alert">
        Allow <code>{tool}</code>?
      </h2>
      {entries.length === 0 ? (
        <p className="hint">It takes no arguments.</p>
      ) : (
        <dl>
          {entries.map(([name, value]) => (
            <div key={name}>
              <dt>{literally(name)}</dt>
              <dd>{literally(value)}</dd>
            </div>
          ))}
        </dl>
      )}
      <div className="approval-foot">
        <svg viewBox="0 0 20 20" aria-hidden="true">
          <circle cx="10" cy="10" r="8" pathLength={allowed} strokeDasharray={`${left} ${allowed}`} />
        </svg>
        <p className="hint" role="timer">
          Denied in {left} s
        </p>
        <button type="button" className="button" onClick={() => onAnswer(id, false)}>
          Deny
        </button>
        <button type="button" className="button primary" onClick={() => onAnswer(id, true)}>
          Approve
        </button>
      </div>
    </section>
  );
}
