import { expect, type Locator, type Page } from '@playwright/test';
import { openDashboard, postgresUrl, signIn, test } from './portal';
import { scan } from './scan';

function panel(page: Page): Locator {
  return page.getByRole('region', { name: 'Latest run' });
}

function figure(page: Page, label: string): Locator {
  return panel(page).locator(`dt:has-text("${label}") + dd`);
}

async function rowsOn(page: Page): Promise<number> {
  return Number((await figure(page, 'Rows').innerText()).replaceAll(',', ''));
}

test.skip(!postgresUrl, 'The test command found no PostgreSQL.');

test('two browsers follow a PostgreSQL run of several streams, until Cancel', async ({
  page,
  browser,
}) => {
  await openDashboard(page, 'order-archive');
  await page.getByRole('button', { name: 'Run now' }).click();
  await page.getByRole('dialog').getByText('Run now').click();

  const doing = 'Reading orders from test-warehouse. 1 of 3 streams done.';
  await expect(panel(page)).toContainText(doing);
  await expect(
    panel(page).getByRole('listitem').filter({ hasText: 'Done' }),
  ).toHaveCount(3);
  await expect(panel(page).locator('[aria-current]')).toContainText('Reading');
  const early = await rowsOn(page);

  const other = await browser.newPage();
  await signIn(other);
  await openDashboard(other, 'order-archive');
  await expect(panel(other)).toContainText(doing);
  for (const watcher of [page, other]) {
    await expect.poll(() => rowsOn(watcher)).toBeGreaterThan(early);
    await expect(figure(watcher, 'Current rate')).toHaveText(/^[1-9].*\/s$/);
    await expect(panel(watcher).getByRole('row')).toHaveText([
      /Stream/,
      /customers.*Succeeded.*12,000/,
      /orders.*Running/,
      /refunds.*Waiting/,
    ]);
  }

  await scan(other, 'A run in flight');
  await panel(other).getByRole('button', { name: 'Cancel' }).click();
  for (const watcher of [other, page]) {
    await expect(panel(watcher)).toContainText(
      'Cancelled in the Reading stage',
    );
  }
  await other.close();
  await expect(page.getByText('Never refreshed')).toBeVisible();
  await panel(page).getByRole('button', { name: 'Dismiss' }).click();
  await expect(panel(page)).toBeHidden();
});
