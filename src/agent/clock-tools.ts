import { z } from 'zod';
import type { Settings } from '../settings/settings.ts';
import { defineTool } from './tool.ts';
import type { Toolbox } from './toolbox.ts';

export function clockTools(settings: Settings): Toolbox {
  const tool = defineTool({
    name: 'get_current_time',
    description: 'Gives the current time, date and day of the week.',
    access: 'open',
    input: z.object({}),
    intent: () => 'check the time',
    run() {
      const timeZone = settings.get('TIME_ZONE');
      const now = new Date().toLocaleString('en-US', { dateStyle: 'full', timeStyle: 'short', timeZone });
      return `It is ${now} (${timeZone}).`;
    },
  });
  return { tools: () => [tool] };
}
