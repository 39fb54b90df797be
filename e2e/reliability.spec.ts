import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { openDashboard, test } from './portal';
import { scan } from './scan';

test('the reliability report downloads, prints alone, and leads to a strip of days', async ({
  page,
}) => {
  await openDashboard(page, 'daily-revenue');
  const strip = page.getByRole('region', { name: 'Last 90 days' });
  await expect(strip.getByRole('img')).toHaveAccessibleName(
    /No history: 8[89] days/,
  );
  await strip.getByText('Changes of verdict').click();
  await expect(strip.getByRole('listitem').first()).toContainText('Since');
  await scan(page, 'The strip');

  await page.goto('/data-refresh?tab=reliability&search=daily+revenue');
  const items = page.getByRole('region', { name: 'By dashboard' });
  await expect(items).toContainText(/Daily revenue.*%.*99\.5%.*(left|Missed)/);
  await scan(page, 'Reliability');

  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Download CSV' }).click();
  expect(await readFile(await (await download).path(), 'utf8')).toMatch(
    /^entity_ref,.*\r\n"resource:default\/daily-revenue",.*\r\n$/,
  );

  await page.emulateMedia({ media: 'print' });
  await expect(items).toBeVisible();
  await expect(page.getByRole('navigation')).toHaveCount(0);
  await expect(page.getByRole('button')).toHaveCount(0);
  await page.emulateMedia({ media: 'screen' });

  await items.getByRole('link', { name: 'Daily revenue' }).click();
  await expect(strip).toBeVisible();
});
