import { expect } from '@playwright/test';
import { openDashboard, test } from './portal';

test('a job pings the address that Settings gives', async ({ page }) => {
  await openDashboard(page, 'nightly-export', 'settings');
  await expect(page.getByText('No report has arrived yet')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Run now' })).toBeHidden();
  await page.getByRole('button', { name: 'New ping key' }).click();
  const line = await page.getByText(/^curl -fsS/).innerText();
  const [url] = /http[^\s'"]+/.exec(line)!;
  await page.keyboard.press('Escape');

  await page.request.post(`${url}/1`, { data: 'disk full' });
  await expect(page.getByText('Failing', { exact: true })).toBeVisible();
  await page.request.get(url);
  await expect(page.getByText('Up to date', { exact: true })).toBeVisible();
});
