import { FileText } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { ChatMessage } from '../../src/protocol/support.ts';
import { createTimeFormat } from '../shared/create-time-format.ts';
import { isWebAddress, splitText } from '../shared/split-text.ts';

const timeOf = createTimeFormat();

function Link({ href, children }: { href: string; children: string }): ReactNode {
  return (
    <a href={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

export function Bubble({ text, markdown = false }: { text: string; markdown?: boolean }): ReactNode {
  let offset = 0;
  return (
    <p className="bubble" dir="auto">
      {splitText(text, markdown).map(({ kind, text }) => {
        offset += text.length;
        if (kind === 'plain') return text;
        if (kind === 'strong') return <strong key={offset}>{text}</strong>;
        return (
          <Link key={offset} href={text}>
            {text}
          </Link>
        );
      })}
    </p>
  );
}

function happening({ text, operator }: ChatMessage): string {
  if (text === 'joined') return `${operator} took over`;
  return text === 'resolved' ? 'Resolved' : 'Handed over to people';
}

/** `continues`: the same speaker wrote the line before, a moment earlier. */
export const MessageLine = memo(function MessageLine(props: {
  message: ChatMessage;
  visitor: string;
  continues: boolean;
}): ReactNode {
  const { message, visitor, continues } = props;
  const { role, text, at, operator, sources } = message;
  const time = <time dateTime={at}>{timeOf(at)}</time>;
  if (role === 'event') {
    return (
      <li className="happening">
        {happening(message)} · {time}
      </li>
    );
  }
  return (
    <li className={`from-${role}`}>
      <p className={continues ? 'unseen' : 'who'}>
        <bdi>{role === 'visitor' ? visitor : (operator ?? 'Bot')}</bdi> {time}
      </p>
      <Bubble text={text} markdown={role === 'bot'} />
      {sources.length > 0 && (
        <ul className="sources" aria-label="Sources">
          {sources.map(({ document_id, title, url }) => (
            <li key={`${document_id} ${url}`}>
              <FileText />
              {isWebAddress(url) ? <Link href={url}>{title}</Link> : title}
            </li>
          ))}
        </ul>
      )}
    </li>
  );
});
