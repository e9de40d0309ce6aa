import { type Orb, openOrb } from './open-orb.ts';
import type { Part } from './part.ts';

export async function timeSocket({ start, ids }: Part): Promise<void> {
  const { site, time } = await start();
  let orb = await openOrb(site.url);
  const reopen = async (): Promise<Orb> => {
    await orb.close();
    orb = await openOrb(site.url);
    return orb;
  };
  await time('Socket: connect, and start a chat', { run: async () => (await reopen()).select() });
  await time('Socket: select the long chat', { prepare: reopen, run: () => orb.select(ids.chats) });
  for (const [name, chatId] of Object.entries({ 'a new chat': undefined, 'the long chat': ids.chats })) {
    await time(`Socket: typed turn in ${name}, to first sound`, {
      times: 5,
      prepare: async () => (await reopen()).select(chatId),
      run() {
        orb.type('What did Ann say about the garden?');
        return orb.next('audio_chunk');
      },
    });
  }
  await orb.close();
  await site.stop();
}
