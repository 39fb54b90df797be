import { expect } from '@playwright/test';
import { openEntity, row, test } from './portal';

test("a lapsed plan's banner has its count and where to renew", async ({
  page,
}) => {
  await page.goto('/data-refresh');
  const name = /1 \w+ is paused by the plan marketplace/;
  const banner = page.getByRole('region', { name });
  await expect(page).toHaveURL('/data-refresh');
  await expect(banner.getByRole('link', { name: 'Renew' })).toHaveAttribute(
    'href',
    'https://example.com/plans',
  );
  await banner.getByRole('link', { name }).click();
  await expect(page.getByRole('rowheader')).toHaveText([/Marketplace sales/]);
  await expect(row(page, 'Marketplace sales')).toContainText('Plan lapsed');
});

test('the timeline puts upstream first, and leads to History', async ({
  page,
}) => {
  await page.goto('/data-refresh?tab=timeline');
  const lanes = page.getByRole('list', { name: 'Timeline' });
  await expect(lanes).toContainText(
    /Product range.*Best sellersAfter Product range/,
  );
  await lanes
    .getByRole('link', {
      name: /History of Customer segments.*Failed.*Next run/,
    })
    .click();
  await expect(row(page, '#1').last()).toContainText('Failed');
});

test('activity is filtered through the URL', async ({ page }) => {
  await page.goto('/data-refresh?tab=activity');
  await expect(page.getByText(/[1-9][\d,]* rows and .* moved/)).toBeVisible();
  await page.getByRole('button', { name: /Kind/ }).click();
  await page.getByRole('option', { name: 'Alert' }).click();
  await expect(page).toHaveURL(/kind=alert/);

  await page.reload();
  const feed = page.getByRole('list', { name: 'Activity' });
  await expect(feed).toContainText('Customer segments');
  await expect(feed.getByRole('img', { name: 'Definition' })).toHaveCount(0);
});

test("sources lead to their dashboards, and narrow on an entity's tab", async ({
  page,
}) => {
  await page.goto('/data-refresh?tab=sources');
  await expect(row(page, 'eu-west')).toContainText('files');
  await row(page, 'eu-west')
    .getByRole('link', { name: /^1 \w+$/ })
    .click();
  await expect(page.getByRole('rowheader')).toHaveText([/Marketplace sales/]);

  await openEntity(page, 'component/billing-service');
  await page.getByRole('link', { name: 'Data Refresh' }).last().click();
  await page.getByRole('tab', { name: 'More' }).click();
  await page.getByRole('radio', { name: 'Sources' }).click();
  await expect(page.getByRole('rowheader')).toHaveText(['shop']);
  await expect(row(page, 'shop')).toContainText('2 dashboards');
});
