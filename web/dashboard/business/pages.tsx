import type { PageRoute } from '../kit/route.ts';

/** The navigation links to /bots, /knowledge, /actions, /triggers, /runs, /approvals and /deliveries, where they exist. */
export const businessPages: PageRoute[] = [];
