import type { ReactNode } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import type { Page } from '../../../../src/protocol/page.ts';
import type { Trigger } from '../../../../src/protocol/triggers.ts';
import { Loaded } from '../../kit/loaded.tsx';
import { type Live, useLive } from '../../kit/use-live.ts';
import { useBots } from '../bots/use-bots.ts';
import { ALL, botApi } from '../parts/paths.ts';

/** Queues and next times move without a change to the trigger. */
const LOOK_AGAIN_MS = 10_000;

/** Each level reads one bot's triggers, all at once, and hands on what has been found so far. */
function Gather({
  bots,
  found,
  show,
}: {
  bots: Bot[];
  found: Live<Trigger[]>;
  show(all: Trigger[]): ReactNode;
}): ReactNode {
  const [bot, ...rest] = bots;
  const own = useLive<Page<Trigger>>(bot && botApi(bot.id, 'triggers') + ALL, ['triggers'], LOOK_AGAIN_MS);
  if (!bot) return <Loaded of={found}>{show}</Loaded>;
  const data = own.data && found.data?.concat(own.data.items);
  return <Gather bots={rest} found={{ data, problem: found.problem ?? own.problem }} show={show} />;
}

/** Every bot's triggers, newest first. */
export function AllTriggers({ children }: { children(triggers: Trigger[], bots: Bot[]): ReactNode }): ReactNode {
  const newestFirst = (all: Trigger[]): Trigger[] => all.toSorted((a, b) => b.created_at.localeCompare(a.created_at));
  return (
    <Loaded of={useBots()}>
      {(bots) => <Gather bots={bots} found={{ data: [] }} show={(all) => children(newestFirst(all), bots)} />}
    </Loaded>
  );
}
