import { Brain, SearchX } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { Fact } from '../../../../src/protocol/facts.ts';
import { request } from '../../../shared/request.ts';
import { Badge } from '../../kit/badge.tsx';
import { ConfirmButton } from '../../kit/confirm-button.tsx';
import { DialogButton } from '../../kit/dialog.tsx';
import { Empty } from '../../kit/empty.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { Page } from '../../kit/page.tsx';
import { Pager } from '../../kit/pager.tsx';
import { useFilter, withQuery } from '../../kit/route.ts';
import { Table } from '../../kit/table.tsx';
import { Time } from '../../kit/time.tsx';
import { useLive } from '../../kit/use-live.ts';
import { counted } from '../counted.ts';
import { Marked } from '../marked.tsx';
import { SearchBox } from '../search-box.tsx';
import { CATEGORIES, FactForm } from './fact-form.tsx';
import { YumiiImport } from './yumii-import.tsx';

const PAGE_SIZE = 50;

const folded = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

const factActions = (fact: Fact): ReactNode => (
  <>
    <DialogButton label="Correct" about={fact.fact} title="Correct this fact">
      {(close) => <FactForm fact={fact} close={close} />}
    </DialogButton>
    <ConfirmButton
      label="Forget"
      about={fact.fact}
      question="Forget this?"
      onConfirm={() => request('DELETE', `/api/facts/${fact.id}`)}
    >
      {fact.fact}
    </ConfirmButton>
  </>
);

function FactList({ facts }: { facts: Fact[] }): ReactNode {
  const [q] = useFilter('q');
  const [category, setCategory] = useFilter('category');
  const [after] = useFilter('after');
  const searchable = useMemo(
    () =>
      facts
        .toSorted((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at))
        .map((fact) => ({ fact, text: folded(fact.fact) })),
    [facts],
  );
  const words = folded(q).split(/\s+/);
  const matches = searchable.filter(
    ({ fact, text }) => (!category || fact.category === category) && words.every((word) => text.includes(word)),
  );
  const last = Math.max(0, Math.ceil(matches.length / PAGE_SIZE) - 1);
  const page = Math.min(last, Math.abs(Math.trunc(Number(after)) || 0));
  const pathOf = (to: number): string | undefined =>
    to >= 0 && to <= last ? withQuery('/memory', { q, category, after: String(to) }) : undefined;

  return (
    <>
      <div className="row filters">
        <SearchBox label="Search the facts" />
        <select
          className="input"
          aria-label="Show category"
          value={category}
          onChange={({ target }) => setCategory(target.value)}
        >
          {Object.entries({ '': 'Every category', ...CATEGORIES }).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
        <span className="hint" role="status">
          {counted(matches.length, 'fact')}
        </span>
      </div>
      {matches.length === 0 ? (
        <Empty icon={SearchX} title="No fact matches" />
      ) : (
        <Table
          label="Facts"
          rows={matches.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(({ fact }) => fact)}
          columns={{
            fact: ({ fact }) => <Marked text={fact} query={q} />,
            category: (fact) => <Badge>{CATEGORIES[fact.category]}</Badge>,
            learned: ({ created_at }) => <Time at={created_at} />,
          }}
          actions={factActions}
        />
      )}
      <Pager newer={pathOf(page - 1)} older={pathOf(page + 1)}>
        Page {page + 1} of {last + 1}
      </Pager>
    </>
  );
}

export function MemoryPage(): ReactNode {
  const facts = useLive<Fact[]>('/api/facts', ['facts']);
  return (
    <Page
      title="Memory"
      lead="What Beckon knows about you. Visitors and callers never see it."
      actions={
        <DialogButton label="Add a fact" primary>
          {(close) => <FactForm close={close} />}
        </DialogButton>
      }
    >
      <YumiiImport />
      <Loaded of={facts}>
        {(all) =>
          all.length > 0 ? (
            <FactList facts={all} />
          ) : (
            <Empty icon={Brain} title="Nothing remembered yet">
              Beckon learns as you talk. Say “remember that I take my coffee black”, or add a fact here.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
