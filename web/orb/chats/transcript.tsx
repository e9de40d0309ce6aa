import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { ChatLine } from '../../../src/protocol/dashboard.ts';
import { Problem } from '../../shared/problem.tsx';
import { useLatest } from './use-latest.ts';

const SPEAKERS = { user: 'You: ', assistant: 'Beckon: ', event: '', tool: '' };
const TOOL_RESULT_CHARACTERS = 300;

export function Transcript({ sessionId, revision }: { sessionId: string; revision: number }): ReactNode {
  const { items: lines, problem, showOlder } = useLatest<ChatLine>(`/v1/dashboard/chats/${sessionId}/lines`, revision);
  const view = useRef<HTMLElement>(null);
  const following = useRef(true);
  /** How far from the end the reader was on asking for earlier lines, which come in above. */
  const place = useRef<number>(undefined);

  useLayoutEffect(() => {
    const fromEnd = following.current ? 0 : place.current;
    if (lines && fromEnd !== undefined) view.current?.scrollTo({ top: view.current.scrollHeight - fromEnd });
    place.current = undefined;
  }, [lines]);

  function showEarlier(): void {
    if (view.current) place.current = view.current.scrollHeight - view.current.scrollTop;
    showOlder?.();
  }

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
      {showOlder && (
        <button type="button" className="button earlier" onClick={showEarlier}>
          Show earlier messages
        </button>
      )}
      <ol className="transcript">
        {lines?.toReversed().map(({ id, role, text, tool }) => (
          <li key={id} className={tool ? 'event' : role}>
            <span className="unseen">{SPEAKERS[role]}</span>
            <p dir="auto">{tool ? `${tool}: ${text.slice(0, TOOL_RESULT_CHARACTERS)}` : text}</p>
          </li>
        ))}
      </ol>
      <Problem>{problem}</Problem>
    </section>
  );
}
