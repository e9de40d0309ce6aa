import type { PageRoute } from '../kit/route.ts';

/*
 * Addresses: /bots, /bots/:id, /knowledge?bot=, /actions?bot=, /triggers, /triggers/new, /triggers/:botId/:id,
 * /runs?bot=&status=&trigger=, /runs/:botId/:id, /approvals, /deliveries?bot=&status=, /deliveries/:botId/:id.
 */
export const businessPages: PageRoute[] = [];
