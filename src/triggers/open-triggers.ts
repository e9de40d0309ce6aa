import type { Core } from '../core.ts';
import type { Outbox } from '../webhooks/open-outbox.ts';

export function openTriggers(_core: Core, _parts: { outbox: Outbox }): void {}
