import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

/** Suites that need a browser are skipped without it. */
export const chromiumPath = process.env.BECKON_TEST_CHROMIUM;

const DISABLED_FEATURES = [
  // The address bar's hidden pop-ups cost each window more than the page under test.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  // This list replaces Playwright's own, so these are repeated from there.
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'ThirdPartyStoragePartitioning',
];

/**
 * A browser profile that is closed when the current test ends, and fails the test if a page threw or broke its
 * content security policy. `microphone` is a WAV file to play once, `true` for a beeping device, or `'denied'`.
 */
export async function browserForTest({ microphone = undefined, ...options } = {}) {
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-quic', '--disable-gpu'];
  args.push(`--disable-features=${DISABLED_FEATURES}`);
  if (microphone) args.push('--use-fake-device-for-media-stream');
  if (microphone === 'denied') args.push('--deny-permission-prompts');
  else args.push('--use-fake-ui-for-media-stream');
  if (microphone?.endsWith?.('.wav')) args.push(`--use-file-for-fake-audio-capture=${microphone}%noloop`);

  const browser = await chromium.launch({ executablePath: chromiumPath, args });
  const profile = await browser.newContext(options);
  const faults = [];
  profile.on('weberror', (fault) => faults.push(fault.error().message));
  profile.on('console', (line) => /Content Security Policy/i.test(line.text()) && faults.push(line.text()));
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  return profile;
}

/** Opens a page and records its socket traffic: JSON in `sent` and `received`, binary frames in `audio`. */
export async function openPage(profile, url) {
  const page = await profile.newPage();
  const traffic = { sent: [], received: [], audio: [], connections: 0 };
  page.on('websocket', (socket) => {
    traffic.connections++;
    socket.on('framereceived', ({ payload }) => traffic.received.push(JSON.parse(payload)));
    socket.on('framesent', ({ payload }) =>
      typeof payload === 'string' ? traffic.sent.push(JSON.parse(payload)) : traffic.audio.push(payload),
    );
  });
  await page.goto(url);
  return { page, traffic };
}
