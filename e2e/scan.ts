import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

const SIDEBAR = 'nav[aria-label="sidebar nav"]';
/** React Aria leaves a pending button's announcement here after the button has gone. */
const ANNOUNCEMENTS = '[data-live-announcer]';

/** Scans all of the page but the portal's own sidebar, once it has loaded. */
export async function scan(page: Page, view: string): Promise<void> {
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  // A colour that is still fading in would be judged as it is midway.
  await page.addStyleTag({ content: '* { transition: none !important }' });
  const { violations } = await new AxeBuilder({ page })
    .options({ resultTypes: ['violations'] })
    .setLegacyMode()
    .exclude(SIDEBAR)
    .exclude(ANNOUNCEMENTS)
    .analyze();
  const faults = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(
      ({ id, nodes: [node] }) => `${id}: ${node.html} ${node.failureSummary}`,
    );
  expect.soft(faults, view).toEqual([]);

  const overflow = await page
    .locator('html')
    .evaluate(html => html.scrollWidth - html.clientWidth);
  expect.soft(overflow, `${view} scrolls sideways`).toBe(0);
}
