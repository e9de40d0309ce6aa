import type { ReactNode } from 'react';
import { Page } from '../../kit/page.tsx';
import { LinkButton } from '../parts/link-button.tsx';

export function TriggersFrame({ children }: { children: ReactNode }): ReactNode {
  return (
    <Page
      title="Triggers"
      lead="A trigger gives a bot a task, when your systems send a signal or on a schedule."
      tabs={{ '/triggers': 'All triggers', '/triggers/builder': 'Builder', '/triggers/reminders': 'Reminders' }}
      actions={
        <LinkButton to="/triggers/new" primary>
          New trigger
        </LinkButton>
      }
    >
      {children}
    </Page>
  );
}
