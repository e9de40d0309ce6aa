import { type ReactNode, useState } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import type { Status } from '../../../../src/protocol/status.ts';
import { Copyable } from '../../kit/copyable.tsx';
import { Field } from '../../kit/field.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { Section } from '../../kit/section.tsx';
import { useLive } from '../../kit/use-live.ts';
import { CodeTabs } from '../parts/code-tabs.tsx';
import { HiddenSecret } from '../parts/hidden-secret.tsx';
import { LocalNotice } from '../parts/local-notice.tsx';
import { BotForm } from './bot-form.tsx';

const SIGNERS = {
  JavaScript: `import { createHmac } from 'node:crypto';

export function signVisitor({ id, name, email }) {
  return createHmac('sha256', process.env.VISITOR_SECRET).update([id, name, email].join('\\n')).digest('hex');
}`,
  Python: `import hmac, os

def sign_visitor(id, name=None, email=None):
    text = "\\n".join("" if part is None else str(part) for part in (id, name, email))
    return hmac.new(os.environ["VISITOR_SECRET"].encode(), text.encode(), "sha256").hexdigest()`,
};
const IDENTITY = {
  'visitor-id': '4417',
  'visitor-name': 'Ada Lovelace',
  'visitor-email': 'ada@example.com',
  'visitor-signature': 'SIGNATURE',
};

const escaped = (text: string): string => text.replace(/[&"<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function scriptTag(publicUrl: string, data: Record<string, string>): string {
  const given = Object.entries(data).filter(([, value]) => value);
  const attributes = given.map(([name, value]) => `\n  data-${name}="${escaped(value)}"`);
  return `<script async src="${escaped(publicUrl)}/widget.js"${attributes.join('')}></script>`;
}

function Access({ bot }: { bot: Bot }): ReactNode {
  return (
    <BotForm
      bot={bot}
      changeOf={({ open, origins = '' }) => ({ public_chat: !!open, allowed_origins: origins.match(/[^\s,]+/g) ?? [] })}
    >
      <Field
        type="checkbox"
        label="Open to visitors"
        name="open"
        defaultChecked={bot.public_chat}
        hint="Anyone who knows its address can then ask about its knowledge."
      />
      <Field
        label="Allowed sites"
        name="origins"
        rows={2}
        code
        placeholder="https://shop.example"
        defaultValue={bot.allowed_origins.join('\n')}
        hint="One a line, with no path. List the one with www too, or write * for any site."
      />
    </BotForm>
  );
}

export function Embed({ bot }: { bot: Bot }): ReactNode {
  const status = useLive<Status>('/api/status');
  const [look, setLook] = useState<Record<string, string>>({});
  const option = (name: string, label: string, more: object): ReactNode => (
    <Field label={label} {...more} onChange={({ target }) => setLook({ ...look, [name]: target.value })} />
  );
  return (
    <>
      <Section title="Let visitors in">
        <Access bot={bot} />
      </Section>
      <Loaded of={status}>
        {({ public_url: url }) => (
          <>
            <Section title="Put it on your site" lead="Paste this into each page that should show the chat.">
              {!(bot.public_chat && bot.allowed_origins.length > 0) && (
                <p className="callout">It will not answer until you open it to visitors and allow your site, above.</p>
              )}
              <Copyable label="Embed snippet" text={scriptTag(url, { bot: bot.id, ...look })} />
              <div className="columns narrow">
                {option('greeting', 'Greeting', { placeholder: 'How can we help?' })}
                {option('accent', 'Colour', { type: 'color', defaultValue: '#4c48c4' })}
                {option('side', 'Corner', { options: { '': 'Right', left: 'Left' } })}
              </div>
              <LocalNotice url={url} />
            </Section>
            <Section
              title="Know who is asking"
              lead="Optional. Any browser can claim a name, so your server signs it. Operators then see the visitor as verified, and an action can look up their orders and nobody else’s."
            >
              <details>
                <summary>Set up signed identity</summary>
                <ol className="recipe">
                  <li>
                    <p>
                      Keep this on your server as <code>VISITOR_SECRET</code>. Never send it to a browser.
                    </p>
                    <HiddenSecret label="Visitor secret" secret={bot.visitor_secret} />
                  </li>
                  <li>
                    <p>There, sign the id, name and e-mail address of whoever is signed in.</p>
                    <CodeTabs of={SIGNERS} />
                  </li>
                  <li>
                    <p>Write the same three and the signature into the tag, escaped as HTML.</p>
                    <Copyable label="With a visitor" text={scriptTag(url, { bot: bot.id, ...look, ...IDENTITY })} />
                  </li>
                </ol>
              </details>
            </Section>
          </>
        )}
      </Loaded>
    </>
  );
}
