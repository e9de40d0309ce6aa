#!/usr/bin/env node
import { launch } from './lib/launch.js';

launch(async () => {
  const { isCheckout, setUp } = await import('./lib/set-up.js');
  if (isCheckout) await setUp();
  await import(isCheckout ? '../src/cli/main.ts' : '../dist/cli/main.js');
});
