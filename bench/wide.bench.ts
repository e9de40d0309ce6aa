// Times everything that a user waits for, on a home with one of each thing and on one with a long past.
// --only turns,routes,socket,commands,pages chooses the parts, and --match REGEX the rows in them.
import { parseArgs } from 'node:util';
import { openSite } from './wide/open-site.ts';
import type { Part } from './wide/part.ts';
import { plantedHomes } from './wide/planted-homes.ts';
import { startMind } from './wide/start-mind.ts';
import { timeCommands } from './wide/time-commands.ts';
import { timePages } from './wide/time-pages.ts';
import { timeRoutes } from './wide/time-routes.ts';
import { timeSocket } from './wide/time-socket.ts';
import { timeTurns } from './wide/time-turns.ts';
import { formatTimings, type Timing, timeInto } from './wide/timings.ts';

const PARTS: Record<string, (part: Part) => Promise<void>> = {
  turns: timeTurns,
  routes: timeRoutes,
  socket: timeSocket,
  commands: timeCommands,
  pages: timePages,
};

const { values: flags } = parseArgs({
  options: { only: { type: 'string', default: Object.keys(PARTS).join() }, match: { type: 'string', default: '' } },
});
const chosen = flags.only.split(',');
if (chosen.some((name) => !PARTS[name])) throw new Error(`--only takes some of ${Object.keys(PARTS).join()}.`);

const mind = await startMind();
const { homes, ids } = await plantedHomes(mind);
const timings = { empty: new Map<string, Timing>(), large: new Map<string, Timing>() };

for (const name of chosen) {
  for (const size of ['empty', 'large'] as const) {
    console.error(`Timing the ${name} on the ${size} home.`);
    const start: Part['start'] = async (model) => {
      const site = await openSite(homes[size], model ? undefined : mind);
      return { site, time: timeInto(timings[size], site, new RegExp(flags.match)) };
    };
    await PARTS[name]?.({ start, ids, mind }).catch((error: Error) => {
      console.error(error.message);
      process.exitCode = 1;
    });
  }
}
console.log(formatTimings(timings.empty, timings.large));
process.exit();
