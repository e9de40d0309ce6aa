import type { ReactNode } from 'react';
import type { ChatMessage } from '../../src/protocol/support.ts';
import type { Replies } from './create-replies.ts';
import { Bubble, MessageLine } from './message-line.tsx';

interface Props {
  sid: string;
  visitor: string;
  messages: ChatMessage[];
  replies: Replies;
}

const PAUSE_MS = 5 * 60_000;

const continues = ({ role, operator, at }: ChatMessage, before?: ChatMessage): boolean =>
  before?.role === role && before.operator === operator && Date.parse(at) - Date.parse(before.at) < PAUSE_MS;

export function MessageLog({ sid, visitor, messages, replies }: Props): ReactNode {
  return (
    // The key starts a new log once the history is in, so that a screen reader says only what follows.
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it must scroll by keyboard.
    <div key={Math.min(messages.length, 1)} className="inbox-log" role="log" aria-label="Transcript" tabIndex={0}>
      <ol>
        {messages.map((message, index) => (
          <MessageLine
            key={message.seq}
            message={message}
            visitor={visitor}
            continues={continues(message, messages[index - 1])}
          />
        ))}
        {replies.unsent(sid).map((reply) => (
          <li key={reply.id} className="from-operator unsent">
            <Bubble text={reply.text} />
            {reply.problem && (
              <p className="problem">
                Not sent. {reply.problem}{' '}
                <button type="button" onClick={replies.flush}>
                  Try again
                </button>{' '}
                <button type="button" onClick={() => replies.takeBack(reply)}>
                  Edit
                </button>
              </p>
            )}
          </li>
        ))}
      </ol>
    </div>
  );
}
