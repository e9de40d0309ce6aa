import axe from 'axe-core';
import { expect } from 'vitest';

/** Fails on any of axe's WCAG 2.2 AA or best-practice findings in the page as it stands, naming the elements. */
export async function expectAccessible(page) {
  // Evaluated rather than added as a script, which the page's content security policy would refuse.
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  // Contrast would be misjudged halfway through a fade.
  await page.evaluate(`for (const animation of document.getAnimations())
    if (animation.effect.getTiming().iterations !== Infinity) animation.finish()`);
  const { violations } = await page.evaluate(
    `axe.run({ resultTypes: ['violations'], rules: { 'target-size': { enabled: true } } })`,
  );
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary}`),
  );
  expect(found, page.url()).toEqual([]);
}
