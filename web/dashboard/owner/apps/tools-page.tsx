import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolEntry } from '../../../../src/protocol/apps.ts';
import type { Bot } from '../../../../src/protocol/bots.ts';
import type { Page } from '../../../../src/protocol/page.ts';
import { Badge } from '../../kit/badge.tsx';
import { Empty } from '../../kit/empty.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { useFilter } from '../../kit/route.ts';
import { Table } from '../../kit/table.tsx';
import { useLive } from '../../kit/use-live.ts';
import { SearchBox } from '../search-box.tsx';
import { AppsPage } from './apps-page.tsx';

const MOST_SHOWN = 100;

/** Who besides the owner may use the tools of each access row. */
const OTHERS: Record<string, string> = {
  open: 'Everyone',
  business: 'Triggers and callers',
  mail_owner: 'Triggers and callers',
  outward: 'Anyone you grant it',
  hand_over: 'Visitors only',
  manage: 'Nobody else',
  remind: 'Nobody else',
};

function ToolTable({ tools }: { tools: ToolEntry[] }): ReactNode {
  if (tools.length === 0) return <Empty icon={SearchX} title="No tool matches" />;
  return (
    <>
      <Table
        label="Tools"
        rows={tools.slice(0, MOST_SHOWN)}
        keyOf={({ name }) => name}
        columns={{
          tool: ({ name, description }) => (
            <>
              <code>{name}</code>
              <p className="hint clamp">{description}</p>
            </>
          ),
          other_users: ({ access }) => OTHERS[access] ?? 'Your own triggers',
          state: ({ unavailable }) =>
            unavailable ? (
              <a href="#/apps" title={unavailable}>
                <Badge>Set it up</Badge>
              </a>
            ) : (
              <Badge tone="good">Ready</Badge>
            ),
        }}
      />
      {tools.length > MOST_SHOWN && (
        <p className="hint">There are {tools.length - MOST_SHOWN} more. Search to find them.</p>
      )}
    </>
  );
}

export function ToolsPage(): ReactNode {
  const bots = useLive<Page<Bot>>('/v1/dashboard/bots?limit=1000');
  const id = bots.data?.items.find(({ companion }) => companion)?.id;
  const tools = useLive<Page<ToolEntry>>(id && `/v1/dashboard/bots/${id}/tools`, [
    'connected_apps',
    'actions',
    'settings',
  ]);
  const query = useFilter('q')[0].trim().toLowerCase();
  return (
    <AppsPage>
      <SearchBox label="Search the tools" />
      <Loaded of={{ problem: bots.problem, ...tools }}>
        {({ items }) => (
          <ToolTable
            tools={items.filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(query))}
          />
        )}
      </Loaded>
    </AppsPage>
  );
}
