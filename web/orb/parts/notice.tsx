import { type LucideIcon, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../shared/icon-button.tsx';

interface Props {
  icon: LucideIcon;
  title: string;
  tone?: 'calm' | 'bad';
  action?: { label: string; run(): void };
  onDismiss?(): void;
  children: ReactNode;
}

export function Notice({ icon: Icon, title, tone = 'calm', action, onDismiss, children }: Props): ReactNode {
  return (
    <div className={`notice card ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <div className="notice-text">
        <strong>{title}</strong>
        <div className="hint" dir="auto">
          {children}
        </div>
      </div>
      {action && (
        <button type="button" className="button primary" onClick={() => action.run()}>
          {action.label}
        </button>
      )}
      {onDismiss && <IconButton icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}
