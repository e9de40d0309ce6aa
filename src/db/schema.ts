import type { Kysely } from 'kysely';
import { type ActionTables, createActions } from './migrations/actions.ts';
import { type BotTables, createBots } from './migrations/bots.ts';
import { type ChatTables, createChats } from './migrations/chats.ts';
import { createDeliveries, type DeliveryTables } from './migrations/deliveries.ts';
import { createFacts, type FactTables } from './migrations/facts.ts';
import { createJobs, type JobTables } from './migrations/jobs.ts';
import { createKnowledge, type KnowledgeTables } from './migrations/knowledge.ts';
import { createNotifications, type NotificationTables } from './migrations/notifications.ts';
import { createRecall, type RecallTables } from './migrations/recall.ts';
import { createSearch, type SearchTables } from './migrations/search.ts';
import { createSupport, type SupportTables } from './migrations/support.ts';
import { createTriggers, type TriggerTables } from './migrations/triggers.ts';

export type Tables = ChatTables &
  JobTables &
  BotTables &
  NotificationTables &
  SearchTables &
  RecallTables &
  FactTables &
  KnowledgeTables &
  ActionTables &
  DeliveryTables &
  TriggerTables &
  SupportTables;
export type Database = Kysely<Tables>;

export type Migration = (db: Kysely<unknown>) => Promise<void>;

/** A database's format version is how many of these it has had. Once released, an entry never changes or moves. */
export const MIGRATIONS: Migration[] = [
  createChats,
  createJobs,
  createBots,
  createNotifications,
  createSearch,
  createRecall,
  createFacts,
  createKnowledge,
  createActions,
  createDeliveries,
  createTriggers,
  createSupport,
];
