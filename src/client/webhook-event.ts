/** The body of an event that Beckon posts. `at` is in milliseconds since 1970. */
export type WebhookEvent = { bot_id: string; at: number } & (
  | { event: 'escalated'; session_id: string; transcript: string }
  | { event: 'visitor_message'; session_id: string; text: string }
  | { event: 'resolved'; session_id: string }
  | { event: 'run_done'; trigger_id: string; run_id: string; status: 'done'; answer: string; error: null }
  | { event: 'run_failed'; trigger_id: string; run_id: string; status: 'failed'; answer: null; error: string }
  | { event: 'test' }
);
