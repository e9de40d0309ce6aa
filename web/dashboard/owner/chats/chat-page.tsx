import { MessagesSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChatLine } from '../../../../src/protocol/dashboard.ts';
import type { Session } from '../../../../src/protocol/sessions.ts';
import { Problem } from '../../../shared/problem.tsx';
import { request } from '../../../shared/request.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { ConfirmButton } from '../../kit/confirm-button.tsx';
import { DialogButton } from '../../kit/dialog.tsx';
import { Empty } from '../../kit/empty.tsx';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';
import { Page } from '../../kit/page.tsx';
import { Paged } from '../../kit/paged.tsx';
import { navigate, useFilter, withQuery } from '../../kit/route.ts';
import { Time } from '../../kit/time.tsx';
import { useLive } from '../../kit/use-live.ts';
import { counted } from '../counted.ts';
import { talkIn } from './talk-in.ts';

const SPEAKERS = { user: 'You', assistant: 'Beckon' };

const reveal = (line: HTMLElement | null): void => void line?.scrollIntoView({ block: 'center' });

function Line({ line: { role, text, tool, at }, found }: { line: ChatLine; found: boolean }): ReactNode {
  return (
    <li ref={found ? reveal : undefined} data-role={role} aria-current={found || undefined}>
      {role === 'tool' || role === 'event' ? (
        <details>
          <summary>{tool ? `Used ${tool}` : 'Beckon was told'}</summary>
          <pre>{text}</pre>
        </details>
      ) : (
        <>
          <span className="hint">
            {SPEAKERS[role]} · <Time at={at} />
          </span>
          <p className="prose" dir="auto">
            {text}
          </p>
        </>
      )}
    </li>
  );
}

function ChatActions({ chat: { id, name } }: { chat: Session }): ReactNode {
  const path = `/api/sessions/${id}`;
  return (
    <>
      <DialogButton label="Rename" title="Rename this chat">
        {(close) => (
          <Form submit="Rename" onCancel={close} onSubmit={(values) => request('PUT', path, values).then(close)}>
            <Field label="Name" name="name" defaultValue={name} required />
          </Form>
        )}
      </DialogButton>
      <ConfirmButton
        label="Delete"
        question="Delete this chat?"
        onConfirm={() => request('DELETE', path).then(() => navigate('/chats', { replace: true }))}
      >
        All that was said in “{name}” is erased. Facts that Beckon learned from it stay in its memory.
      </ConfirmButton>
      <ActionButton label="Resume" primary onClick={() => talkIn(id)} />
    </>
  );
}

export function ChatPage({ id }: { id: string }): ReactNode {
  const path = `/v1/dashboard/chats/${id}`;
  const { data: chat, problem } = useLive<Session>(path, ['sessions']);
  const [at] = useFilter('at');
  return (
    <Page
      title={chat?.name ?? 'Chat'}
      back={['/chats', 'Chats']}
      lead={
        chat && (
          <>
            {counted(chat.message_count, 'message')}, begun <Time at={chat.created_at} />.{' '}
            {at && <a href={`#/chats/${id}`}>Go to the latest</a>}
          </>
        )
      }
      actions={chat && !problem && <ChatActions chat={chat} />}
    >
      {problem ? (
        <Problem>{problem}</Problem>
      ) : (
        <div className="stack transcript-pages">
          <Paged<ChatLine>
            path={withQuery(`${path}/lines`, { at })}
            topics={['sessions']}
            limit={100}
            empty={<Empty icon={MessagesSquare} title="Nothing has been said yet" />}
          >
            {(lines) => (
              <ol className="chat-lines sheet padded" aria-label="Transcript">
                {lines.toReversed().map((line) => (
                  <Line key={line.id} line={line} found={line.id === lines.findLast((other) => other.at === at)?.id} />
                ))}
              </ol>
            )}
          </Paged>
        </div>
      )}
    </Page>
  );
}
