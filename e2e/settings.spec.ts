import { expect } from '@playwright/test';
import { openDashboard, test } from './portal';

test('a weekly schedule of two times moves the next run, and is reverted', async ({
  page,
}) => {
  await openDashboard(page, 'weekly-review', 'settings');
  const nextRun = page.locator('dt:text-is("Next run") + dd time');
  await page.getByRole('radio', { name: 'Weekly' }).click();
  for (const name of ['Mon', 'Wed', 'Thu']) {
    await page.getByRole('button', { name, exact: true }).click();
  }
  await page.getByRole('textbox', { name: 'Time 1' }).fill('07:15');
  await page.getByRole('button', { name: 'Add a time' }).click();
  await page.keyboard.type('1pm');
  await page.getByRole('button', { name: 'Time zone' }).click();
  await page.getByRole('searchbox').fill('Kolkata');
  await expect(page.getByRole('option')).toHaveText(['Asia/Kolkata']);
  await page.getByRole('searchbox').fill('Tokyo');
  await page.getByRole('option', { name: 'Asia/Tokyo' }).click();

  const preview = page.getByRole('list', { name: 'Next runs' });
  await expect(preview).toContainText(/(Tue|Fri), .*, 07:15 GMT\+9/);
  await expect(preview).toHaveAttribute('aria-busy', 'false');
  const first = await preview.locator('time').first().getAttribute('datetime');
  expect(first).toMatch(/T(22:15|04:00):00/);
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(nextRun).toHaveAttribute('datetime', first!);

  await page.reload();
  await expect(page.getByText(/Overridden by guest/i)).toBeVisible();
  await expect(page.getByRole('textbox', { name: 'Time 2' })).toHaveValue(
    '13:00',
  );
  await page.getByRole('button', { name: 'Revert to catalog' }).click();
  await page.getByRole('dialog').getByText('Revert to catalog').click();
  await expect(page.getByRole('textbox', { name: 'Every' })).toHaveValue('1h');
});

test('a badge shows in its preview, and stops working once revoked', async ({
  page,
  request,
}) => {
  await openDashboard(page, 'weekly-review', 'settings');
  await page.getByRole('button', { name: 'New badge' }).click();
  const badge = page.getByRole('img', { name: 'Data status' });
  await expect(badge).not.toHaveJSProperty('naturalWidth', 0);
  const url = (await badge.getAttribute('src'))!;
  await expect(await request.get(url)).toBeOK();
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Yes, close' }).click();

  await page.getByRole('button', { name: 'Revoke' }).click();
  await page.getByRole('dialog').getByText('Revoke', { exact: true }).click();
  await expect(page.getByText('No keys yet')).toBeVisible();
  await expect(await request.get(url)).not.toBeOK();
});
