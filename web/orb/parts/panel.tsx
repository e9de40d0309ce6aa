import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { IconButton } from '../../shared/icon-button.tsx';

interface Props {
  title: string;
  /** False for a panel that opens by itself, and so must not disturb someone who is typing. */
  takesFocus?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Never modal: the owner can go on talking, typing and approving beside it. */
export function Panel({ title, takesFocus = true, onClose, children }: Props): ReactNode {
  const panel = useRef<HTMLElement>(null);
  const [opener] = useState(document.activeElement as HTMLElement | null);

  useEffect(() => {
    if (takesFocus) panel.current?.focus();
    return () => {
      if (document.activeElement === document.body) opener?.focus();
    };
  }, [takesFocus, opener]);

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key === 'Escape' && !event.defaultPrevented) onClose();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [onClose]);

  return (
    <aside ref={panel} className="panel card" aria-label={title} tabIndex={-1}>
      <div className="panel-head">
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </aside>
  );
}
