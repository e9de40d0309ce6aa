import { Bell } from 'lucide-react';
import type { ReactNode } from 'react';
import { inWords } from '../../shared/in-words.ts';
import type { Toast } from '../state/conversation.ts';
import { Notice } from './notice.tsx';

/** They stay until dismissed or pushed out by newer ones, since the owner is often looking elsewhere. */
export function Toasts({ toasts, onDismiss }: { toasts: Toast[]; onDismiss(key: number): void }): ReactNode {
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {toasts.map(({ key, kind, text }) => (
        <Notice key={key} icon={Bell} title={inWords(kind)} onDismiss={() => onDismiss(key)}>
          {text}
        </Notice>
      ))}
    </section>
  );
}
