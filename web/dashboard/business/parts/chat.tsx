import { ArrowUp } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { IconButton } from '../../../shared/icon-button.tsx';
import { isSendKey } from '../../../shared/is-send-key.ts';
import { Problem } from '../../../shared/problem.tsx';
import { splitText } from '../../../shared/split-text.ts';
import { useAction } from '../../kit/use-action.ts';

export interface Line {
  mine?: boolean;
  text: string;
  /** Shown under the words. */
  extra?: ReactNode;
}

interface Props {
  /** Who answers. */
  speaker: string;
  lines: Line[];
  /** Shown until the first message. */
  intro: string;
  examples: string[];
  /** Adds the message and its answer to `lines`. If it throws, the message goes back into the box. */
  onSend(text: string): Promise<void>;
  /** A reply is being written to something other than a message. */
  waiting?: boolean;
  /** Shown after the last line. */
  children?: ReactNode;
}

/** A model's marks are tidied, and nothing in its words becomes a link. */
function Words({ text }: { text: string }): ReactNode {
  let end = 0;
  return splitText(text, true).map((piece) => {
    end += piece.text.length;
    return piece.kind === 'strong' ? <strong key={end}>{piece.text}</strong> : piece.text;
  });
}

export function Chat({ speaker, lines, intro, examples, onSend, waiting, children }: Props): ReactNode {
  const [draft, setDraft] = useState('');
  const [sent, setSent] = useState('');
  const { run, busy, problem } = useAction();
  const box = useRef<HTMLTextAreaElement>(null);
  const shown = busy ? [...lines, { mine: true, text: sent }] : lines;
  useEffect(() => {
    if (shown.length > 0) box.current?.form?.scrollIntoView({ block: 'nearest' });
  }, [shown.length]);

  async function send(): Promise<void> {
    const text = draft.trim();
    if (busy || !text) return;
    setSent(text);
    setDraft('');
    if (!(await run(() => onSend(text)))) setDraft((typed) => [text, typed].join('\n').trim());
  }
  function suggest(example: string): void {
    setDraft(example);
    box.current?.focus();
  }

  return (
    <div className="talk sheet padded">
      {shown.length === 0 && (
        <div className="talk-intro">
          <p>{intro}</p>
          {examples.map((example) => (
            <button key={example} type="button" onClick={() => suggest(example)}>
              {example}
            </button>
          ))}
        </div>
      )}
      <div className="stack" role="log" aria-label="Conversation">
        {shown.map(({ mine, text, extra }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: lines are only added at the end.
          <div key={index} className={mine ? 'talk-line mine' : 'talk-line'}>
            <span className="hint">{mine ? 'You' : speaker}</span>
            {text && (
              <p className="prose" dir="auto">
                {mine ? text : <Words text={text} />}
              </p>
            )}
            {extra}
          </div>
        ))}
        {(busy || waiting) && <p className="hint">Thinking…</p>}
      </div>
      {children}
      <Problem>{problem}</Problem>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void send();
        }}
      >
        <textarea
          ref={box}
          className="input"
          rows={2}
          aria-label="Message"
          placeholder="Write a message"
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
          onKeyDown={(event) => {
            if (!isSendKey(event.nativeEvent)) return;
            event.preventDefault();
            void send();
          }}
        />
        <IconButton icon={ArrowUp} label="Send" type="submit" />
      </form>
    </div>
  );
}
