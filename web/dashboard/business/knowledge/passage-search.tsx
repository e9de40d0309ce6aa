import { type ReactNode, type SyntheticEvent, useState } from 'react';
import type { Passage } from '../../../../src/protocol/knowledge.ts';
import { Problem } from '../../../shared/problem.tsx';
import { request } from '../../../shared/request.ts';
import { Field } from '../../kit/field.tsx';
import { useAction } from '../../kit/use-action.ts';
import { counted } from '../parts/amounts.ts';

export function PassageSearch({ path }: { path: string }): ReactNode {
  const [query, setQuery] = useState('');
  const [found, setFound] = useState<Passage[]>();
  const { run, busy, problem } = useAction();
  function search(event: SyntheticEvent): void {
    event.preventDefault();
    void run(async () => setFound((await request<{ items: Passage[] }>('POST', `${path}/search`, { query })).items));
  }
  const shown = query ? found : undefined;
  return (
    <search className="stack">
      <form className="row wide-field" onSubmit={search}>
        <Field
          label="See what it finds"
          type="search"
          required
          placeholder="How long do returns take?"
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            if (!target.value) setFound(undefined);
          }}
        />
        <button type="submit" className="button" aria-busy={busy}>
          Search
        </button>
      </form>
      <Problem>{problem}</Problem>
      <p className={shown ? 'hint' : 'unseen'} role="status">
        {shown && (shown.length > 0 ? `${counted(shown.length, 'passage')}, best first.` : 'Nothing was found.')}
      </p>
      {shown?.map(({ title, url, text }, rank) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a passage has no id, and the list is only ever replaced.
        <blockquote key={rank} className="passage">
          <p className="hint">{[title, url].filter(Boolean).join(' · ')}</p>
          <p className="prose">{text}</p>
        </blockquote>
      ))}
    </search>
  );
}
