import { launch } from './lib/launch.js';
import { Failure } from './lib/run.js';

launch(async () => {
  const { tasks } = await import('./lib/tasks.js');
  const [name] = process.argv.splice(2, 1);
  if (!Object.hasOwn(tasks, name)) throw new Failure(`Name a task: ${Object.keys(tasks).join(', ')}.`);
  await tasks[name](process.argv.slice(2));
});
