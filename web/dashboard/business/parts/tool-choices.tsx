import type { ReactNode } from 'react';
import type { ToolEntry } from '../../../../src/protocol/apps.ts';
import type { Page } from '../../../../src/protocol/page.ts';
import { Badge } from '../../kit/badge.tsx';
import { Field } from '../../kit/field.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { useLive } from '../../kit/use-live.ts';
import { botApi } from './paths.ts';

interface Props {
  botId: string;
  audience: 'task' | 'caller' | 'visitor';
  granted: string[];
  onChange(granted: string[]): void;
}

/** What a private run does only with a grant or the owner's approval. */
const GRANTED_TO_TASKS = ['outward', 'outward_private', 'change_memory'];

/** The tools that can be granted. One that is granted but no longer can be stays in the list, to be unticked. */
export function ToolChoices({ botId, audience, granted, onChange }: Props): ReactNode {
  const tools = useLive<Page<ToolEntry>>(botApi(botId, 'tools'), ['actions', 'connected_apps', 'settings']);
  const allows = ({ access, grantable }: ToolEntry): boolean =>
    audience === 'task' ? GRANTED_TO_TASKS.includes(access) : grantable[audience];
  const choice = (name: string, hint: ReactNode): ReactNode => (
    <Field
      key={name}
      type="checkbox"
      label={name}
      hint={hint}
      checked={granted.includes(name)}
      onChange={({ target }) => onChange(target.checked ? [...granted, name] : granted.filter((it) => it !== name))}
    />
  );
  const about = ({ description, unavailable }: ToolEntry): ReactNode =>
    unavailable ? (
      <>
        <Badge tone="warn">Not set up</Badge> {unavailable}
      </>
    ) : (
      <span className="clamp">{description.split(/(?<=\.) /)[0]}</span>
    );

  return (
    <Loaded of={tools}>
      {({ items }) => {
        const offered = items.filter(allows);
        const others = granted.filter((name) => !offered.some((tool) => tool.name === name));
        return (
          <>
            <div className="columns">
              {offered.map((tool) => choice(tool.name, about(tool)))}
              {others.map((name) => choice(name, <Badge tone="bad">Cannot be granted here</Badge>))}
            </div>
            <p className="hint">
              For more,{' '}
              <a href={`#/bots/${botId}/actions`} target="_blank" rel="noopener">
                add an action
              </a>{' '}
              or{' '}
              <a href="#/apps" target="_blank" rel="noopener">
                set up an app
              </a>
              , in another tab.
            </p>
          </>
        );
      }}
    </Loaded>
  );
}
