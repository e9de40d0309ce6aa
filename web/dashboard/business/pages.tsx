import type { PageRoute } from '../kit/route.ts';
import { ActionList } from './actions/action-list.tsx';
import { ActionPage, NewActionPage } from './actions/action-page.tsx';
import { anyBotPage } from './bots/any-bot-page.tsx';
import { botPages } from './bots/bot-page.tsx';
import { BotsPage } from './bots/bots-page.tsx';
import { DeliveriesPage } from './deliveries/deliveries-page.tsx';
import { DeliveryPage } from './deliveries/delivery-page.tsx';
import { Knowledge } from './knowledge/knowledge.tsx';
import { ApprovalsPage } from './runs/approvals-page.tsx';
import { RunPage } from './runs/run-page.tsx';
import { RunsPage } from './runs/runs-page.tsx';
import { BuilderPage } from './triggers/builder-page.tsx';
import { NewTriggerPage } from './triggers/new-trigger-page.tsx';
import { RemindersPage } from './triggers/reminders-page.tsx';
import { triggerPages } from './triggers/trigger-page.tsx';
import { TriggersPage } from './triggers/triggers-page.tsx';
import './business.css';

/** Lists of one bot's things take `?bot=`. Runs and deliveries also take `?status=`, and runs `?trigger=`. */
export const businessPages: PageRoute[] = [
  { path: '/bots', page: BotsPage },
  ...botPages,
  { path: '/knowledge', page: anyBotPage('Knowledge', 'The documents that a bot answers from.', Knowledge) },
  { path: '/actions', page: anyBotPage('Actions', 'Calls that a bot can make to your own systems.', ActionList) },
  { path: '/actions/:botId/new', page: NewActionPage },
  { path: '/actions/:botId/:id', page: ActionPage },
  { path: '/triggers', page: TriggersPage },
  { path: '/triggers/new', page: NewTriggerPage },
  { path: '/triggers/builder', page: BuilderPage },
  { path: '/triggers/reminders', page: RemindersPage },
  ...triggerPages,
  { path: '/runs', page: RunsPage },
  { path: '/runs/:botId/:id', page: RunPage },
  { path: '/approvals', page: ApprovalsPage },
  { path: '/deliveries', page: DeliveriesPage },
  { path: '/deliveries/:botId/:id', page: DeliveryPage },
];
