import { type ReactNode, useEffect, useState } from 'react';
import type { BuilderReply } from '../../../../src/protocol/triggers.ts';
import { remembered } from '../../../shared/remembered.ts';
import { BotChoice } from '../bots/bot-choice.tsx';
import { Chat } from '../parts/chat.tsx';
import { botApi } from '../parts/paths.ts';
import { usePost } from '../parts/use-post.ts';
import { useApprovals, useOpenApprovals } from '../runs/use-approvals.tsx';
import { TriggersFrame } from './triggers-frame.tsx';

/** What the tab keeps of the conversation. Never a secret. */
interface Said {
  mine?: true;
  text: string;
  runId?: string;
  made?: { id: string; name: string }[];
}

const KEPT_LINES = 40;
const EXAMPLES = [
  'When our shop reports a delayed order, tell me which customer is affected.',
  'Every weekday at 8, summarise my calendar for the day.',
];

function Builder({ botId }: { botId: string }): ReactNode {
  const post = usePost();
  const [kept] = useState(() => remembered('sessionStorage', `beckon.builder.${botId}`));
  const [said, setSaid] = useState<Said[]>(() => JSON.parse(kept.read() || '[]'));
  useEffect(() => kept.write(JSON.stringify(said.slice(-KEPT_LINES))), [kept, said]);

  function hear({ answer, run_id, created }: BuilderReply, ...before: Said[]): void {
    const made = created.map(({ id, name }) => ({ id, name }));
    setSaid((earlier) => [...earlier, ...before, { text: answer, runId: run_id, made }]);
  }
  const { cardOf, aftermath, answering, show } = useApprovals(hear);
  // By its tool too, since the question may have come up in another tab, or after this page was left.
  const asked = useOpenApprovals(true).data?.items.filter(
    ({ bot_id, run_id, tool }) =>
      bot_id === botId && (tool.endsWith('_trigger') || said.some(({ runId }) => runId === run_id)),
  );
  async function send(text: string): Promise<void> {
    const reply = await post<BuilderReply>(botApi(botId, 'builder', 'messages'), { text });
    hear(reply, { mine: true, text });
    show(reply.created);
  }

  const lines = said.map(({ made = [], ...line }) => ({
    ...line,
    extra: made.map(({ id, name }) => (
      <a key={id} href={`#/triggers/${botId}/${id}`}>
        Open “{name}”
      </a>
    )),
  }));
  return (
    <Chat
      speaker="Builder"
      lines={lines}
      intro="Say what should happen, and when. The builder makes or changes the trigger, and asks before it grants a tool."
      examples={EXAMPLES}
      onSend={send}
      waiting={answering}
    >
      {asked?.map(cardOf)}
      {aftermath}
    </Chat>
  );
}

export function BuilderPage(): ReactNode {
  return (
    <TriggersFrame>
      <BotChoice usual={(bots) => bots[0]}>
        {({ id }, field) => (
          <>
            {field && <div className="list-filters">{field}</div>}
            <Builder key={id} botId={id} />
          </>
        )}
      </BotChoice>
    </TriggersFrame>
  );
}
