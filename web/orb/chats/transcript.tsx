import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { TranscriptLine } from '../../../src/protocol/sessions.ts';
import { Problem } from '../../shared/problem.tsx';
import { useResource } from '../../shared/use-resource.ts';

const SPEAKERS = { user: 'You: ', assistant: 'Beckon: ', event: '' };

export function Transcript({ sessionId, revision }: { sessionId: string; revision: number }): ReactNode {
  const { data: lines, problem } = useResource<TranscriptLine[]>(`/api/sessions/${sessionId}/messages`, revision);
  const view = useRef<HTMLElement>(null);
  const following = useRef(true);

  useLayoutEffect(() => {
    if (lines && following.current) view.current?.scrollTo({ top: view.current.scrollHeight });
  }, [lines]);

  return (
    <section
      ref={view}
      className="panel-body"
      aria-label="Transcript"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it must scroll by keyboard.
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < 48;
      }}
    >
      {lines?.length === 0 && <p className="hint empty">Nothing has been said yet.</p>}
      <ol className="transcript">
        {lines?.map(({ role, text }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a line's place is all the identity it has.
          <li key={index} className={role}>
            <span className="unseen">{SPEAKERS[role]}</span>
            <p dir="auto">{text}</p>
          </li>
        ))}
      </ol>
      <Problem>{problem}</Problem>
    </section>
  );
}
