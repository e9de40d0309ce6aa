import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useFilter } from '../kit/route.ts';

const TYPING_PAUSE_MS = 200;

/** Keeps its words in the address as `q`, once the typing pauses. */
export function SearchBox({ label }: { label: string }): ReactNode {
  const [query, setQuery] = useFilter('q');
  const [typed, setTyped] = useState<string>();
  const settle = useEffectEvent((words: string) => {
    setQuery(words);
    setTyped(undefined);
  });
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => settle(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <search className="search-box">
      <Search />
      <input
        className="input"
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={500}
        value={typed ?? query}
        onChange={({ target }) => setTyped(target.value)}
      />
    </search>
  );
}
