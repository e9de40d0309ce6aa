import { type ReactNode, useState } from 'react';
import type { ConnectedApp as App } from '../../../../src/protocol/connected.ts';
import { Problem } from '../../../shared/problem.tsx';
import { request } from '../../../shared/request.ts';
import { StatusBadge } from '../../kit/badge.tsx';
import { ConfirmButton } from '../../kit/confirm-button.tsx';
import { Field } from '../../kit/field.tsx';
import { useAction } from '../../kit/use-action.ts';
import { counted } from '../counted.ts';

function Tool({ tool }: { tool: App['tools'][number] }): ReactNode {
  const { run, problem } = useAction();
  const mark = (isPublic: boolean): Promise<boolean> =>
    run(() => request('PATCH', `/v1/dashboard/connected-tools/${encodeURIComponent(tool.name)}`, { public: isPublic }));
  return (
    <li>
      <div>
        <code>{tool.name}</code>
        <p className="hint clamp">{tool.description}</p>
        <Problem>{problem}</Problem>
      </div>
      {tool.may_be_public ? (
        <Field
          label="Public"
          aria-label={`Public: ${tool.name}`}
          type="checkbox"
          checked={tool.public}
          onChange={({ target }) => mark(target.checked)}
        />
      ) : (
        <span className="hint">Always private</span>
      )}
    </li>
  );
}

export function ConnectedApp({ app: { name, kind, target, state, error, tools } }: { app: App }): ReactNode {
  // An app can have hundreds of tools, so they are drawn only on request.
  const [open, setOpen] = useState(false);
  const path = kind === 'composio' ? '/api/composio/toolkits' : '/v1/dashboard/mcp-servers';
  return (
    <li className="connected-app">
      <div>
        <strong>{name}</strong> <StatusBadge status={state} />
        <p className="hint">
          {target}
          {kind === 'stdio' && '. It is a program, so remove it with “beckon mcp remove”.'}
        </p>
        <Problem>{error ?? undefined}</Problem>
      </div>
      {kind !== 'stdio' && (
        <ConfirmButton
          label="Disconnect"
          about={name}
          question={`Disconnect ${name}?`}
          onConfirm={() => request('DELETE', `${path}/${encodeURIComponent(name)}`)}
        >
          Beckon, its triggers and its bots can no longer use these tools.
        </ConfirmButton>
      )}
      {tools.length > 0 && (
        <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary>
            {counted(tools.length, 'tool')}
            <span className="unseen"> of {name}</span>
          </summary>
          <p className="hint">
            Mark a tool public only if strangers may see whatever it returns. It can then be granted to visitors and
            callers.
          </p>
          <ul className="entries">{open && tools.map((tool) => <Tool key={tool.name} tool={tool} />)}</ul>
        </details>
      )}
    </li>
  );
}
