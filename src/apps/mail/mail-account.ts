import { unescape as percentDecode } from 'node:querystring';
import { isLoopback, loginOf } from '../login-of.ts';

export interface MailAccount {
  /** Named as both mail libraries take them. `secure` is TLS from the first byte. */
  connection: {
    host: string;
    port: number;
    secure: boolean;
    auth?: { user: string; pass: string };
    tls: { rejectUnauthorized: boolean };
  };
  /** Give up rather than go on without STARTTLS. */
  mustUpgrade: boolean;
  /** For IMAP: the address's path. */
  folder: string;
  /** For SMTP: the address's `?from=`, or else its user if that is an address. */
  sender?: string;
}

const PORTS: Record<string, number> = { 'imap:': 143, 'imaps:': 993, 'smtp:': 587, 'smtps:': 465 };

export function mailAccount(address: string): MailAccount {
  const url = new URL(address);
  const port = Number(url.port) || (PORTS[url.protocol] as number);
  const secure = url.protocol.endsWith('s:') || port === 465 || port === 993;
  const auth = loginOf(url);
  // Not `searchParams`, which would turn the + of an address into a space.
  const named = percentDecode(/[?&]from=([^&]*)/.exec(url.search)?.[1] ?? '');
  // Where plain text would do, as with a bridge on this machine, a home-made certificate is no worse.
  const mayBePlain = !secure && (isLoopback(url) || !auth);
  return {
    connection: {
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port,
      secure,
      auth,
      tls: { rejectUnauthorized: !mayBePlain },
    },
    mustUpgrade: !secure && !mayBePlain,
    folder: percentDecode(url.pathname.slice(1)) || 'INBOX',
    sender: named || (auth?.user.includes('@') ? auth.user : undefined),
  };
}
