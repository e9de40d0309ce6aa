import { type ReactNode, useState } from 'react';
import type { ImportReport, ImportStatus } from '../../../../src/protocol/import.ts';
import { request } from '../../../shared/request.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { Section } from '../../kit/section.tsx';
import { useLive } from '../../kit/use-live.ts';
import { counted } from '../counted.ts';

const IMPORT = '/api/import/yumii';

/** Shown only where Yumii's folder exists. */
export function YumiiImport(): ReactNode {
  const { found, imported } = useLive<ImportStatus>(IMPORT).data ?? {};
  const [report, setReport] = useState<ImportReport>();
  if (!found) return null;
  return (
    <Section
      title={imported ? 'Imported from Yumii' : 'Coming from Yumii?'}
      lead={
        imported
          ? 'Importing again adds only what is new.'
          : 'Bring over its facts, chats and settings. Its files stay as they are.'
      }
      actions={
        <ActionButton
          label={imported ? 'Import again' : 'Import'}
          onClick={async () => setReport(await request('POST', IMPORT))}
        />
      }
    >
      {report && (
        <div role="status">
          <p className="good">
            Imported {counted(report.facts, 'fact')}, {counted(report.chats, 'chat')} and{' '}
            {counted(report.settings.length, 'setting')}.
          </p>
          {report.skipped.map(({ what, why }) => (
            <p key={what} className="hint">
              Skipped {what}: {why}
            </p>
          ))}
        </div>
      )}
    </Section>
  );
}
