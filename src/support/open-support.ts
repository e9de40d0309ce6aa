import type { Mailer } from '../apps/open-apps.ts';
import type { Core } from '../core.ts';
import type { Knowledge } from '../knowledge/open-knowledge.ts';
import type { Outbox } from '../webhooks/open-outbox.ts';

export function openSupport(_core: Core, _parts: { outbox: Outbox; knowledge: Knowledge; mailer: Mailer }): void {}
