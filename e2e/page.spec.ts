import { expect } from '@playwright/test';
import { readFile } from 'node:fs/promises';
import { band, choose, row, test } from './portal';

const TIMESTAMP = /\d{4}.*\d:\d\d:\d\d/;

test.beforeEach(async ({ page }) => {
  await page.goto('/data-refresh');
});

test('a failing dashboard is in the band, and opens to its reason', async ({
  page,
}) => {
  await band(page)
    .getByRole('link', { name: 'Why: Customer segments' })
    .click();
  const reason = page
    .locator('section')
    .filter({ has: page.getByRole('heading', { name: 'Customer segments' }) });
  await expect(reason).toContainText('Failing');
  await expect(reason).toContainText('Update the query to match the source');

  await page.reload();
  await reason.getByText('Show details').click();
  await expect(reason.getByText(/"tier" not found/)).toBeVisible();
});

test('an invalid definition names the key', async ({ page }) => {
  await row(page, 'Stock levels').getByRole('link', { name: 'Why' }).click();
  await expect(page.getByRole('list', { name: /Problems/ })).toContainText(
    'spec.refresh.scheduel',
  );
});

test('Run now makes a snapshot, and a row in History', async ({ page }) => {
  // With its first data the row would move to the table's next page.
  await page.getByRole('searchbox').fill('board pack');
  const boardPack = row(page, 'Board pack');
  await expect(boardPack).toContainText('Never refreshed');
  await boardPack.getByRole('button', { name: 'Run now' }).click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: 'Run now' })
    .click();
  await expect(boardPack).toContainText('Updated just now');

  await choose(page, 'Board pack', 'View snapshot');
  await expect(page.getByRole('cell', { name: /^\d{4} Q1$/ })).toBeVisible();

  await page.getByRole('tab', { name: 'History' }).click();
  await expect(row(page, '#1')).toContainText(/Succeeded.*On demand/);
  await expect(page.getByText('1 of 1 run succeeded')).toBeVisible();
});

test('values are exact on screen and in a download', async ({ page }) => {
  await expect(row(page, 'Ledger totals')).toContainText('Up to date');
  await choose(page, 'Ledger totals', 'View snapshot');
  await expect(row(page, 'loyalty-points').getByRole('cell')).toHaveText([
    'loyalty-points',
    '9223372036854775805',
    '12345678901234567.89',
  ]);

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download' }).click();
  await page.getByRole('menuitem', { name: /^CSV/ }).click();
  expect(await readFile(await (await download).path(), 'utf8')).toContain(
    'loyalty-points,9223372036854775805,12345678901234567.89',
  );
});

test("another team's dashboard shows its verdict, but no data", async ({
  page,
}) => {
  await expect(row(page, 'Payroll costs')).toContainText('Up to date');
  await expect(row(page, 'Payroll costs')).not.toContainText('Run now');
  await page.getByRole('button', { name: 'More actions: Payroll' }).click();
  await expect(page.getByRole('menuitem')).toHaveText([
    'View query',
    'View lineage',
    'View history',
  ]);
});

test('the keyboard reaches a reason and a timestamp', async ({ page }) => {
  await page.getByRole('searchbox').fill('ledger');
  await expect(page.getByRole('rowheader')).toHaveText([/Ledger totals/]);
  await expect(row(page, 'Ledger totals')).toContainText('Up to date');

  const why = row(page, 'Ledger totals').getByRole('link', { name: 'Why' });
  await page.getByRole('button', { name: /Sort/ }).focus();
  for (const key of ['Tab', 'ArrowRight', 'ArrowRight', 'ArrowRight']) {
    await page.keyboard.press(key);
  }
  await expect(why).toBeFocused({ timeout: 5000 });
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('tooltip')).toHaveText(TIMESTAMP, {
    timeout: 5000,
  });
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Enter');
  await expect(
    page.getByRole('heading', { name: 'Ledger totals' }),
  ).toBeFocused({ timeout: 5000 });
  await expect(page.getByText('Goes stale')).toBeVisible();
});

test('an age shows its timestamp on hover', async ({ page }) => {
  await row(page, 'Ledger totals').locator('time').first().hover();
  await expect(page.getByRole('tooltip')).toHaveCSS('opacity', '1');
  await expect(page.getByRole('tooltip')).toHaveText(TIMESTAMP);
});

test('nothing is wider than a 400 px screen', async ({ page }) => {
  await page.setViewportSize({ width: 400, height: 800 });
  for (const tab of ['Dashboards', 'History']) {
    await page.getByRole('tab', { name: tab }).click();
    const table = page.getByRole('grid', { name: tab });
    await expect(table).toContainText('Ledger totals');
    const widths = await table.evaluate(element => [
      element.scrollWidth,
      document.documentElement.scrollWidth,
    ]);
    expect(Math.max(...widths)).toBeLessThanOrEqual(400);
  }
});

test('nothing stays green while the backend cannot be reached', async ({
  page,
}) => {
  const green = page.locator('[data-tone="success"]');
  await expect(green.first()).toBeVisible();

  await page.route('**/api/data-refresh/**', route => route.abort());
  const notice = page.getByRole('alert').filter({ hasText: 'Cannot reach' });
  await expect(notice).toContainText('Last confirmed');
  await expect(row(page, 'Ledger totals')).toBeVisible();
  expect(await green.count()).toBe(0);

  await page.unrouteAll();
  await expect(notice).toBeHidden();
  await expect(green.first()).toBeVisible();
});
