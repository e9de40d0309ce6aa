import type { ReactNode } from 'react';
import { Page } from '../../kit/page.tsx';

const TABS = { '/apps': 'Built in', '/apps/connected': 'Connected apps', '/apps/tools': 'All tools' };

/** What the tabs of this section share. */
export function AppsPage({ children }: { children: ReactNode }): ReactNode {
  return (
    <Page title="Apps and tools" lead="What Beckon can read and do for you." tabs={TABS}>
      {children}
    </Page>
  );
}
