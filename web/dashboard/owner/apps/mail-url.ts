export interface MailLogin {
  address: string;
  /** Empty when it is the address. */
  user: string;
  password: string;
  /** `host`, `host:port`, or either with its scheme. */
  server: string;
}

/** An `IMAP_URL` or `SMTP_URL`. Given a port, Beckon tells from it whether TLS comes at once or after STARTTLS. */
export function mailUrl(protocol: 'imap' | 'smtp', { address, user, password, server }: MailLogin): string {
  const place = server.trim();
  const scheme = /:\d+(\/|$)/.test(place) ? protocol : `${protocol}s`;
  const url = URL.parse(place.includes('://') ? place : `${scheme}://${place}`);
  if (!url?.hostname || !url.protocol.startsWith(protocol)) {
    throw new Error(`The server must be like ${protocol}.example.com, with its port after a colon if it needs one.`);
  }
  if (password) {
    url.username = encodeURIComponent(user.trim() || address);
    url.password = encodeURIComponent(password);
  }
  if (protocol === 'smtp') url.search = `from=${encodeURIComponent(address)}`;
  return url.href;
}
