import { expect } from '@playwright/test';
import { openEntity, row, test } from './portal';

test('a blocked publish shows its evidence, and an owner can publish anyway', async ({
  page,
}) => {
  await page.goto('/data-refresh?verdict=failing');
  await row(page, 'Shipping costs').getByRole('link').first().click();
  await expect(page.getByText('The new data was not published')).toBeVisible();
  const grain = page.getByRole('listitem', { name: 'One row per order' });
  await expect(grain).toContainText('1,440 offending rows');
  await expect(grain.getByRole('row').nth(1).getByRole('cell')).toHaveText([
    '1',
    '2',
  ]);

  await page.getByRole('tab', { name: 'Data' }).click();
  await expect(page.getByText('There is no data yet')).toBeVisible();

  await page.getByRole('button', { name: 'Publish anyway' }).click();
  const confirmation = page.getByRole('dialog');
  await expect(confirmation).toContainText('One row per order');
  await confirmation.getByRole('button', { name: 'Publish anyway' }).click();
  await expect(page.getByText('1–100 of 1,440')).toBeVisible();
  await expect(page.getByText('Check failed', { exact: true })).toBeVisible();

  await page.getByRole('tab', { name: 'History' }).click();
  await expect(row(page, 'Blocking checks waived by')).toContainText(
    'Succeeded',
  );
});

test('checks run again on request, and coverage marks what they miss', async ({
  page,
}) => {
  await page.goto('/data-refresh?dashboard=resource:default/sales-by-region');
  const check = page.getByRole('listitem', { name: /has a region/ });
  await expect(check.getByRole('cell', { name: 'Ireland' })).toBeVisible();
  await expect(page.getByRole('list', { name: 'main' })).toContainText(
    /revenue\s*Unchecked/,
  );

  const results = check.getByRole('img', { name: /^Failed/ });
  const before = await results.count();
  await page.getByRole('button', { name: 'Run checks now' }).click();
  await expect(results).toHaveCount(before + 1);
});

test("a dashboard's own entity leads with its page, which proposes checks", async ({
  page,
}) => {
  await openEntity(page, 'resource/product-range');
  await page.getByRole('link', { name: 'Data Refresh' }).last().click();
  await expect(page.getByRole('tabpanel')).toContainText(/grain:.*sku/s);
  await expect(page.getByRole('button', { name: 'Copy YAML' })).toBeVisible();
});

test('a healthy-looking dashboard is traced to its paused upstream', async ({
  page,
}) => {
  await page.goto('/data-refresh?needsAttention=true');
  const dollars = row(page, 'Revenue in dollars');
  await expect(dollars).toContainText(/Upstream problem.*Updated.*1 of 1 pass/);
  await dollars.getByRole('link', { name: 'Why' }).click();

  const halted = page.getByRole('listitem').filter({ hasText: 'been stopped' });
  await expect(halted).toContainText('May explain it');
  await expect(page.getByRole('list', { name: 'Upstream' })).toContainText(
    /Exchange rates\s*Paused\s*Stale/,
  );
  await halted.getByRole('link', { name: 'Open Exchange rates' }).click();
  await expect(page.getByText('This affects 1 dashboard')).toBeVisible();
});
