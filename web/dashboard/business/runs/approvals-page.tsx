import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Approval } from '../../../../src/protocol/runs.ts';
import { Empty } from '../../kit/empty.tsx';
import { Page } from '../../kit/page.tsx';
import { Paged } from '../../kit/paged.tsx';
import { LinkButton } from '../parts/link-button.tsx';
import { API } from '../parts/paths.ts';
import { useApprovals } from './use-approvals.tsx';

export function ApprovalsPage(): ReactNode {
  const { cardOf, aftermath } = useApprovals();
  return (
    <Page title="Approvals" lead="Runs that wait for your yes, with exactly the arguments that they will use.">
      {aftermath}
      <Paged<Approval>
        path={`${API}/approvals`}
        topics={['approvals']}
        empty={
          <Empty
            icon={ShieldCheck}
            title="Nothing is waiting for you"
            action={<LinkButton to="/triggers">Go to triggers</LinkButton>}
          >
            A run asks here before it uses a tool that you have not granted to its trigger.
          </Empty>
        }
      >
        {/* Oldest on top, so that a new one never slides under the pointer. */}
        {(approvals) => approvals.toReversed().map(cardOf)}
      </Paged>
    </Page>
  );
}
