import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Failure } from './run.js';
import { runTool } from './run-tool.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe', 'Google Chrome'];
/** On macOS and Windows a browser is not on the PATH. */
const USUAL_FOLDERS = [
  '/Applications/Google Chrome.app/Contents/MacOS',
  join(process.env.ProgramFiles ?? '', 'Google/Chrome/Application'),
];

/** The browser for the tests, downloaded if there is none. Undefined when that fails too. */
export async function findChromium() {
  const chosen = process.env.BECKON_TEST_CHROMIUM;
  if (chosen && !existsSync(chosen)) throw new Failure(`BECKON_TEST_CHROMIUM is ${chosen}, which does not exist.`);
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...USUAL_FOLDERS];
  const found = chosen || NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (found) return found;

  const { chromium } = await import('playwright-core');
  const path = chromium.executablePath();
  if (!existsSync(path)) await runTool('playwright-core', ['install', '--no-shell', 'chromium']);
  return existsSync(path) ? path : undefined;
}
