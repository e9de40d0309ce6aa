import { enterBeckon } from '../../voice/contender.ts';
import { recordVoice, wakes } from '../../voice/wakes.ts';
import type { Part } from './part.ts';

export const countWakes: Part = async ({ clips, setups, save }) => {
  if (!setups.includes('beckon')) return;
  const beckon = await enterBeckon({ settings: { BECKON_LISTEN_MODE: 'wake' } });
  for (const { file, audio } of clips) save('wake', { file, woke: await wakes(beckon, audio) });
  // A listener that never woke would pass too. This goes last, because she needs no name just after a reply.
  const call = await recordVoice(beckon, 'Hey Beckon, what is the weather like today?');
  await beckon.stop();
  const fresh = await enterBeckon({ settings: { BECKON_LISTEN_MODE: 'wake' } });
  save('wakeControl', { woke: await wakes(fresh, call) });
  await fresh.stop();
};
