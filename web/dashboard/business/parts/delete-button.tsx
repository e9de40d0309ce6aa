import type { ReactNode } from 'react';
import { request } from '../../../shared/request.ts';
import { ConfirmButton } from '../../kit/confirm-button.tsx';
import { navigate } from '../../kit/route.ts';

interface Props {
  name: string;
  path: string;
  /** The page to go to afterwards. */
  leaveTo?: string;
  /** What will follow. */
  children: ReactNode;
}

export function DeleteButton({ name, path, leaveTo, children }: Props): ReactNode {
  async function remove(): Promise<void> {
    await request('DELETE', path);
    if (leaveTo) navigate(leaveTo, { replace: true });
  }
  return (
    <ConfirmButton label="Delete" about={name} question={`Delete “${name.slice(0, 100)}”?`} onConfirm={remove}>
      {children}
    </ConfirmButton>
  );
}
