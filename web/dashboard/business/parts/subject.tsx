import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from '../../kit/empty.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { Page } from '../../kit/page.tsx';
import type { Live } from '../../kit/use-live.ts';

interface Props<Data> {
  of: Live<Data>;
  back: [path: string, name: string];
  children(data: Data): ReactNode;
}

/** The page of one thing, which an old link may no longer find. */
export function Subject<Data>({ of, back, children }: Props<Data>): ReactNode {
  if (of.data || !of.problem) return <Loaded of={of}>{children}</Loaded>;
  return (
    <Page title="Not available" back={back}>
      <Empty icon={SearchX} title="This could not be opened">
        {of.problem}
      </Empty>
    </Page>
  );
}
