import { launchBeckon } from '../../launch-beckon.ts';
import { startInstantModel } from '../../signals/instant-model.ts';
import { openSignalBot } from '../../signals/open-signal-bot.ts';
import { sendSignals } from '../../signals/send-signals.ts';
import { usingModel } from '../../voice/contender.ts';
import { freeze } from '../freeze.ts';
import { launchNodeRed } from '../launch-node-red.ts';
import type { Part } from './part.ts';

const ROUNDS = 3;
const BYTES = 1024;
const FOR = { duration: 3 };

export const raceSignals: Part = async ({ setups, save }) => {
  if (!setups.includes('beckon')) return;
  const beckon = await launchBeckon(usingModel(await startInstantModel()));
  const bot = await openSignalBot(beckon.url);
  const nodeRed = await launchNodeRed();
  // Round 0 warms both up.
  for (let round = 0; round <= ROUNDS; round++) {
    const thawNodeRed = await freeze(nodeRed.pid);
    const trigger = await bot.newTrigger(false);
    const sending = sendSignals(trigger, BYTES, FOR);
    const runsPerSecond = await bot.runsPerSecond(() => sending);
    await bot.pause(trigger);
    if (round) save('signals', { setup: 'beckon', round, ...(await sending), runsPerSecond });
    thawNodeRed();

    const thawBeckon = await freeze(beckon.pid);
    const load = await sendSignals(nodeRed, BYTES, FOR);
    if (round) save('signals', { setup: 'node-red', round, ...load });
    thawBeckon();
  }
  await Promise.all([beckon.stop(), nodeRed.stop()]);
};
