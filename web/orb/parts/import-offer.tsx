import { Import } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ImportReport, ImportStatus } from '../../../src/protocol/import.ts';
import { remembered } from '../../shared/remembered.ts';
import { request } from '../../shared/request.ts';
import { useResource } from '../../shared/use-resource.ts';
import { Notice } from './notice.tsx';

/** Offers to bring over a Yumii user's data, until that is done or declined. */
export function ImportOffer({ onImported }: { onImported(): void }): ReactNode {
  const declined = remembered('localStorage', 'beckon.import-declined');
  const { data } = useResource<ImportStatus>('/api/import/yumii', 0);
  const [hidden, setHidden] = useState(declined.read() !== '');
  const [outcome, setOutcome] = useState<string>();
  if (hidden || !data?.found || data.imported) return null;

  async function run(): Promise<void> {
    setOutcome('Copying…');
    try {
      const { chats, facts, settings, skipped } = await request<ImportReport>('POST', '/api/import/yumii');
      const left = skipped.map(({ what, why }) => ` Skipped ${what}: ${why}`).join('');
      setOutcome(`Done. Chats: ${chats}. Facts: ${facts}. Settings: ${settings.length}.${left}`);
      onImported();
    } catch (error) {
      setOutcome((error as Error).message);
    }
  }

  function dismiss(): void {
    declined.write('true');
    setHidden(true);
  }

  return (
    <Notice
      icon={Import}
      title="Coming from Yumii?"
      action={outcome ? undefined : { label: 'Import', run }}
      onDismiss={dismiss}
    >
      {outcome ?? 'Bring over its settings, chats and facts. Its files stay as they are.'}
    </Notice>
  );
}
