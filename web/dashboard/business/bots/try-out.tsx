import { FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import type { TrialAnswer } from '../../../../src/protocol/support.ts';
import { REASONS } from '../../../inbox/describe.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { Section } from '../../kit/section.tsx';
import { Chat, type Line } from '../parts/chat.tsx';
import { LinkButton } from '../parts/link-button.tsx';
import { botApi } from '../parts/paths.ts';
import { usePost } from '../parts/use-post.ts';

const MOST_MESSAGES = 200;

function Grounds({ sources, handover, error }: TrialAnswer): ReactNode {
  return (
    <>
      {sources.length > 0 && (
        <ul className="row hint" aria-label="Sources">
          {sources.map((source) => (
            <li key={source.url ?? source.document_id} className="talk-source" title={source.url ?? undefined}>
              <FileText />
              {source.title}
            </li>
          ))}
        </ul>
      )}
      {handover && (
        <div className="callout">
          {REASONS[handover]}, so a real visitor would now wait in your inbox. {error}
        </div>
      )}
    </>
  );
}

export function TryOut({ bot }: { bot: Bot }): ReactNode {
  const post = usePost();
  const [lines, setLines] = useState<Line[]>([]);
  async function send(text: string): Promise<void> {
    const asked = [...lines, { mine: true, text }];
    const messages = asked
      .filter((line) => line.text.trim())
      .slice(-MOST_MESSAGES)
      .map((line) => ({ role: line.mine ? 'visitor' : 'bot', text: line.text }));
    const reply = await post<TrialAnswer>(botApi(bot.id, 'try'), { messages });
    setLines([...asked, { text: reply.answer ?? '', extra: <Grounds {...reply} /> }]);
  }
  return (
    <Section
      bare
      title="Try it as a visitor"
      lead="Nothing is stored or handed over, but the tools that you granted do act."
      actions={
        lines.length > 0 && (
          <>
            <ActionButton label="Start again" onClick={() => setLines([])} />
            <LinkButton to={`/bots/${bot.id}/embed`}>Put it on your site</LinkButton>
          </>
        )
      }
    >
      <Chat
        speaker={bot.name}
        lines={lines}
        intro="Ask what your visitors would ask."
        examples={['What can you help me with?', 'Can I talk to a person?']}
        onSend={send}
      />
    </Section>
  );
}
