import { type ReactNode, useState } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import { Section } from '../../kit/section.tsx';
import { ToolChoices } from '../parts/tool-choices.tsx';
import { BotFields } from './bot-fields.tsx';
import { BotForm } from './bot-form.tsx';

export function Setup({ bot }: { bot: Bot }): ReactNode {
  const [tools = bot.visitor_tools, setTools] = useState<string[]>();
  return (
    <>
      {bot.companion && (
        <p className="callout calm">
          This is the bot that you talk to. It knows your private things, so it cannot be opened to visitors, nor
          deleted. Its voice and personality are in <a href="#/settings">Settings</a>.
        </p>
      )}
      <Section title="Who it is">
        <BotForm bot={bot}>
          <BotFields bot={bot} />
        </BotForm>
      </Section>
      {!bot.companion && (
        <Section
          title="Tools for visitors"
          lead="It can always search its knowledge and hand over. Any visitor can make it use what you tick here, unasked."
        >
          <BotForm bot={bot} changeOf={() => ({ visitor_tools: tools })}>
            <ToolChoices botId={bot.id} audience="visitor" granted={tools} onChange={setTools} />
          </BotForm>
        </Section>
      )}
    </>
  );
}
