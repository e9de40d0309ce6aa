import type { ReactNode } from 'react';
import type { Run } from '../../../../src/protocol/runs.ts';
import { StatusBadge } from '../../kit/badge.tsx';
import { Paged } from '../../kit/paged.tsx';
import { withQuery } from '../../kit/route.ts';
import { Table } from '../../kit/table.tsx';
import { Time } from '../../kit/time.tsx';
import { amount, between } from '../parts/amounts.ts';
import { botApi } from '../parts/paths.ts';
import { splitInput } from './split-input.ts';

interface Props {
  botId: string;
  filter: { status?: string; trigger_id?: string };
  /** The words of a run's link. */
  nameOf(run: Run): string;
  /** Stops the rows from moving. */
  held?: boolean;
  limit?: number;
  empty: ReactNode;
}

const PREVIEW_CHARACTERS = 140;

export function RunList({ botId, filter, nameOf, held, limit, empty }: Props): ReactNode {
  const named = (run: Run): ReactNode => (
    <>
      <a href={`#/runs/${botId}/${run.id}`}>{nameOf(run).slice(0, PREVIEW_CHARACTERS)}</a>
      <span className="hint clamp">
        {(run.error ?? run.answer ?? splitInput(run).body)?.slice(0, PREVIEW_CHARACTERS)}
      </span>
    </>
  );
  return (
    <Paged<Run>
      path={withQuery(botApi(botId, 'runs'), filter)}
      topics={held ? [] : ['runs']}
      limit={limit}
      empty={empty}
    >
      {(runs) => (
        <Table
          label="Runs"
          rows={runs}
          columns={{
            run: named,
            status: ({ status }) => <StatusBadge status={status} />,
            tokens: ({ usage }) => usage.total_tokens > 0 && amount(usage.total_tokens),
            took: (run) =>
              run.finished_at && <span className="figure">{between(run.created_at, run.finished_at)}</span>,
            arrived: (run) => <Time at={run.created_at} />,
          }}
        />
      )}
    </Paged>
  );
}
