import { Compass } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { type Changes, ChangesContext } from '../kit/changes.ts';
import { Empty } from '../kit/empty.tsx';
import { Page } from '../kit/page.tsx';
import { matchPath, type PageRoute, useRoute } from '../kit/route.ts';
import { Navigation } from './navigation.tsx';
import { PageGuard } from './page-guard.tsx';
import './frame.css';

function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty icon={Compass} title="There is no page at this address">
        Choose one from the menu, or go to the <a href="#/">overview</a>.
      </Empty>
    </Page>
  );
}

export function Frame({ pages, changes }: { pages: PageRoute[]; changes: Changes }): ReactNode {
  const { path } = useRoute();
  const [connected, setConnected] = useState(true);
  useEffect(() => changes.onConnection(setConnected), [changes]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new page starts at its top.
  useEffect(() => void scrollTo(0, 0), [path]);

  const route = pages.find((candidate) => matchPath(candidate.path, path));
  const Shown = route?.page ?? NotFound;
  return (
    <ChangesContext value={changes}>
      <div className="frame">
        <Navigation path={path} />
        <main>
          {!connected && (
            <p className="callout offline" role="alert">
              Beckon is not answering, so this page may be out of date. Trying again…
            </p>
          )}
          <PageGuard key={path}>
            <Shown {...(route && matchPath(route.path, path))} />
          </PageGuard>
        </main>
      </div>
    </ChangesContext>
  );
}
