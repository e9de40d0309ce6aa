import { Sparkles, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Run, Step, ToolStep } from '../../../../src/protocol/runs.ts';
import { StatusBadge } from '../../kit/badge.tsx';
import { amount, between } from '../parts/amounts.ts';
import { LongText } from '../parts/long-text.tsx';

function ModelTurn({ text, calls }: Extract<Step, { type: 'model' }>): ReactNode {
  return (
    <>
      {text && <p className="prose">{text}</p>}
      {calls.length > 0 && <p className="hint">Asked for {calls.map(({ name }) => name).join(', ')}.</p>}
    </>
  );
}

function ToolCall({ args, result, status }: ToolStep): ReactNode {
  return (
    <>
      {status === 'interrupted' && <p className="hint">Beckon stopped before the result came, so it may have acted.</p>}
      <details open={status !== 'done'}>
        <summary>{result === null ? 'Arguments' : 'Arguments and result'}</summary>
        <LongText of={args} />
        {result !== null && <LongText of={result} />}
      </details>
    </>
  );
}

export function Steps({ run: { steps, created_at } }: { run: Run }): ReactNode {
  return (
    <ol className="run-steps">
      {steps.map((step, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: steps are only added at the end.
        <li key={index}>
          {step.type === 'model' ? <Sparkles /> : <Wrench />}
          <div className="row">
            <h3>{step.type === 'model' ? 'Model' : step.tool}</h3>
            {step.type === 'tool' ? (
              <StatusBadge status={step.status} />
            ) : (
              <span className="hint">
                {amount(step.usage.input_tokens)} tokens in, {amount(step.usage.output_tokens)} out
              </span>
            )}
            <time className="hint" dateTime={step.at}>
              {new Date(step.at).toLocaleTimeString()} · +{between(steps[index - 1]?.at ?? created_at, step.at)}
            </time>
          </div>
          {step.type === 'model' ? <ModelTurn {...step} /> : <ToolCall {...step} />}
        </li>
      ))}
    </ol>
  );
}
