import { type ReactNode, useState } from 'react';
import type { ConnectionTest } from '../../../../src/protocol/apps.ts';
import { request } from '../../../shared/request.ts';
import { ActionButton } from '../../kit/action-button.tsx';

/** Tries a saved connection, and says what was found. */
export function TestButton({ service, about }: { service: string; about: string }): ReactNode {
  const [found, setFound] = useState<string>();
  async function test(): Promise<void> {
    setFound(undefined);
    const { ok, detail } = await request<ConnectionTest>('POST', `/v1/dashboard/connections/${service}/test`);
    if (!ok) throw new Error(detail);
    setFound(detail);
  }
  return (
    <>
      <ActionButton label="Test this connection" about={about} onClick={test} />
      <p className="good" role="status">
        {found}
      </p>
    </>
  );
}
