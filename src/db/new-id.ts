import { randomBytes } from 'node:crypto';

/** An unguessable id such as `bot_7f3a…`. It begins with the time, so that new rows land together in an index. */
export const newId = (prefix: string): string =>
  `${prefix}_${Date.now().toString(36).padStart(9, '0')}${randomBytes(12).toString('hex')}`;

export const newSecret = (prefix: string): string => `${prefix}_${randomBytes(24).toString('hex')}`;
