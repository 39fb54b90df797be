import { expect } from '@playwright/test';
import { openDashboard, test } from './portal';
import { scan } from './scan';

test("a monitor's catch is charted, and can be marked as normal", async ({
  page,
}) => {
  await openDashboard(page, 'daily-takings');
  const monitor = page.getByRole('listitem', { name: 'main: sums' });
  await expect(monitor).toContainText(/Automatic.*Sum of takings on .*usually/);
  const chart = monitor.getByRole('figure');
  await expect(chart.locator('.recharts-area-area')).toHaveCount(2);
  await expect(
    chart.locator('.recharts-wrapper [data-state=failed]'),
  ).toHaveCount(1);
  await expect(page.getByRole('listitem', { name: 'main: rows' })).toBeHidden();
  await scan(page, "A monitor's chart");

  await page.setViewportSize({ width: 390, height: 800 });
  await chart.getByRole('button', { name: 'Show as a table' }).click();
  await expect(chart.getByRole('row').nth(1)).toContainText('187,400');
  await scan(page, "A monitor's values on a phone");

  await monitor.getByRole('button', { name: 'This is normal' }).click();
  await expect(monitor).toBeHidden();
  await expect(page.getByText('Up to date', { exact: true })).toBeVisible();
});
