interface MailFailure extends Error {
  code?: string;
  command?: string;
  responseCode?: number;
  authenticationFailed?: boolean;
  tlsFailed?: boolean;
  mailboxMissing?: boolean;
}

function causeOf(failure: MailFailure, setting: string): string {
  const { code = '', message, command, responseCode } = failure;
  if (/cert/i.test(code + message) && !responseCode)
    return `has a certificate that is not trusted; check the host in ${setting}`;
  if (code === 'ETLS' || failure.tlsFailed || /SSL/.test(code + message.slice(0, 200))) {
    return `did not agree on encryption, so the password was not sent; check the scheme and port in ${setting}`;
  }
  if (responseCode && responseCode < 500) return `is busy or limiting mail, so try again later (code ${responseCode})`;
  if (code === 'EAUTH' || failure.authenticationFailed || responseCode === 530) {
    return `refused the login; check the user and password in ${setting}, which may have to be an app password`;
  }
  if (failure.mailboxMissing) return `has no such folder as ${setting} names`;
  if (responseCode) {
    const what = { 'RCPT TO': 'that recipient', 'MAIL FROM': "the sender's address" }[command ?? ''] ?? 'the message';
    return `refused ${what} (code ${responseCode})`;
  }
  if (/ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|EDNS/.test(code + message)) {
    return `could not be reached; check the host and port in ${setting}`;
  }
  const fault = /time/i.test(code) ? 'did not answer in time' : 'broke off or gave an answer that made no sense';
  // A line that drops after the greeting may have carried the whole message.
  const mayHaveSent = setting === 'SMTP_URL' && !/greeting|connection timeout/i.test(message);
  return mayHaveSent ? `${fault}, so a message may or may not have gone` : fault;
}

/** One sentence of our own: what a server or a library says may quote the login. */
export const explainMailFailure = (error: unknown, setting: 'IMAP_URL' | 'SMTP_URL'): Error =>
  new Error(`The mail server ${causeOf(error as MailFailure, setting)}.`);
