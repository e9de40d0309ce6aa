import { request } from '../../../shared/request.ts';

/** Makes a chat the live one, or starts a new one, and goes to the orb. */
export async function talkIn(chatId?: string): Promise<void> {
  await request('POST', chatId ? `/api/sessions/${chatId}/resume` : '/api/sessions');
  location.assign('/');
}
