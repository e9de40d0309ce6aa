import { enterBeckon } from '../../voice/contender.ts';
import { recordVoice, wakes } from '../../voice/wakes.ts';
import type { Part } from './part.ts';

const ASLEEP = { settings: { BECKON_LISTEN_MODE: 'wake' } };

export const countWakes: Part = async ({ clips, setups, save }) => {
  if (!setups.includes('beckon')) return;
  const beckon = await enterBeckon(ASLEEP);
  for (const { file, audio } of clips) save('wake', { file, woke: await wakes(beckon, audio) });
  const call = await recordVoice(beckon, 'Hey Beckon, what is the weather like today?');
  await beckon.stop();
  // A listener that never woke would pass too. This one is new, because she needs no name just after a reply.
  const control = await enterBeckon(ASLEEP);
  save('wakeControl', { woke: await wakes(control, call) });
  await control.stop();
};
