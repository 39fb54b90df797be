import { expect, type Page } from '@playwright/test';
import { band, openEntity, test } from './portal';
import { scan } from './scan';

/** Light at full width and dark at 400 px, so that each layout is scanned too. */
const SCREENS = [
  { colorScheme: 'light', width: 1400 },
  { colorScheme: 'dark', width: 400 },
] as const;

/** Scans every tab there is, so that a new one cannot be forgotten. */
async function scanTabs(page: Page, list: string): Promise<void> {
  const tabs = page.getByRole('tablist', { name: list }).getByRole('tab');
  await expect(tabs.first()).toBeVisible();
  for (const tab of await tabs.all()) {
    await tab.click();
    await expect(tab).toHaveAttribute('aria-selected', 'true');
    await scan(page, `${list}: ${await tab.textContent()}`);
  }
}

for (const { colorScheme, width } of SCREENS) {
  test(`no view has a serious fault, ${colorScheme} at ${width} px`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await page.goto('/');
    await expect(page.locator('body')).toHaveAttribute(
      'data-theme-mode',
      colorScheme,
    );
    await expect(band(page)).toContainText('Customer segments');
    await scan(page, 'Home');

    await page.goto('/data-refresh?of=resource:default/customer-segments');
    await scanTabs(page, 'Data Refresh');
    // More is the last tab, and its first view has just been scanned.
    const views = page.getByRole('radiogroup', { name: 'View', exact: true });
    for (const name of ['Activity', 'Sources']) {
      await views.getByRole('radio', { name }).click();
      await scan(page, name);
    }

    await page.goto('/data-refresh?dashboard=resource:default/sales-by-region');
    await expect(page.getByText('Check failed').first()).toBeVisible();
    await scanTabs(page, 'Sales by region');

    await openEntity(page, 'component/storefront');
    await expect(
      page.getByRole('link', { name: 'Why: Customer segments' }),
    ).toBeVisible();
    await scan(page, 'Entity card');
  });
}
