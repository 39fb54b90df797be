import { expect } from '@playwright/test';
import { band, test } from './portal';

test('the page is first opened during an outage, and recovers', async ({
  page,
}) => {
  await page.goto('/');
  await expect(band(page)).toBeVisible();
  await page.route('**/{static,api}/**', route => route.abort());
  await page.getByRole('link', { name: 'Data Refresh' }).click();
  const notice = page.getByRole('alert').filter({ hasText: 'Cannot reach' });
  await expect(notice).toBeVisible();

  await page.unrouteAll();
  await expect(page.getByRole('tab', { name: 'History' })).toBeVisible();
  await expect(notice).toBeHidden();
});

test("a proxy's error page is told in a sentence", async ({ page }) => {
  await page.route('**/api/data-refresh/**', route =>
    route.fulfill({
      status: 502,
      contentType: 'text/html',
      body: '<h1>Bad Gateway</h1>',
    }),
  );
  await page.goto('/data-refresh');
  const notice = page.getByRole('alert').filter({ hasText: 'Cannot reach' });
  await expect(notice).toContainText('status 502');
  await expect(notice).not.toContainText('<h1>');
});
