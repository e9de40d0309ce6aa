/** The bus topics that `GET /v1/dashboard/events` relays. */
export const TOPICS = [
  'actions',
  'approvals',
  'bots',
  'connected_apps',
  'deliveries',
  'facts',
  'keys',
  'knowledge_documents',
  'notifications',
  'reminders',
  'runs',
  'sessions',
  'settings',
  'state',
  'triggers',
  'visitor_sessions',
] as const;
export type Topic = (typeof TOPICS)[number];

/** Only a hint to read these again: it holds no data. */
export interface Changed {
  type: 'changed';
  topics: Topic[];
}
