import { useState } from 'react';
import type { SessionSummary } from '../../src/protocol/support.ts';
import { remembered } from '../shared/remembered.ts';
import { nameOf, previewOf } from './describe.ts';

export interface DesktopAlerts {
  on: boolean;
  problem?: string;
  toggle(): Promise<void>;
  show(session: SessionSummary, onClick: () => void): void;
}

const muted = remembered('localStorage', 'beckon-inbox-muted');
const areOn = (): boolean => window.Notification?.permission === 'granted' && !muted.read();

function show(session: SessionSummary, onClick: () => void): void {
  if (!areOn()) return;
  const title = `${nameOf(session)} ${session.assignee ? 'wrote' : 'is waiting'}`;
  const options = { body: previewOf(session), tag: session.session_id, renotify: true };
  try {
    const notification = new Notification(title, options);
    notification.onclick = (): void => {
      window.focus();
      onClick();
      notification.close();
    };
  } catch {
    // Phones allow notifications only from a service worker.
  }
}

export function useDesktopAlerts(): DesktopAlerts {
  const [{ on, problem }, setStanding] = useState<Pick<DesktopAlerts, 'on' | 'problem'>>({ on: areOn() });

  async function toggle(): Promise<void> {
    muted.write(on ? 'yes' : '');
    const refused = !on && (await window.Notification?.requestPermission()) !== 'granted';
    const advice = isSecureContext ? 'Allow notifications for this site in your browser.' : 'Notifications need HTTPS.';
    setStanding({ on: areOn(), problem: refused ? advice : undefined });
  }

  return { on, problem, toggle, show };
}
