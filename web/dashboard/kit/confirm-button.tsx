import type { ReactNode } from 'react';
import { DialogButton } from './dialog.tsx';
import { Form } from './form.tsx';

interface Props {
  label: string;
  about?: string;
  question: string;
  onConfirm(): unknown;
  /** What will follow. */
  children: ReactNode;
}

/** A button that asks first. */
export function ConfirmButton({ label, about, question, onConfirm, children }: Props): ReactNode {
  return (
    <DialogButton label={label} about={about} title={question}>
      {(close) => (
        <Form
          submit={label}
          danger
          onCancel={close}
          onSubmit={async () => {
            await onConfirm();
            close();
          }}
        >
          <p>{children}</p>
        </Form>
      )}
    </DialogButton>
  );
}
