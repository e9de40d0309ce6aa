import { unescape as percentDecode } from 'node:querystring';

/** The user name and password in an address. A stray percent sign stays as it is. */
export const loginOf = ({ username, password }: URL): { user: string; pass: string } | undefined =>
  username || password ? { user: percentDecode(username), pass: percentDecode(password) } : undefined;

/** Whether what is sent to this address stays on this machine. */
export const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/i.test(hostname);
