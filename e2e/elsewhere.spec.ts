import { expect } from '@playwright/test';
import { band, openEntity, test } from './portal';

test("the home widget's counter leads to the filtered table", async ({
  page,
}) => {
  await page.goto('/');
  await expect(band(page)).toContainText('Customer segments');
  await page.getByRole('link', { name: /^\d Failing$/ }).click();
  await expect(page).toHaveURL(
    '/data-refresh?verdict=failing&needsAttention=true',
  );
  await expect(page.getByRole('grid', { name: 'Dashboards' })).toContainText(
    'Delivery times',
  );
  await expect(
    page.getByRole('grid', { name: 'Dashboards' }),
  ).not.toContainText('Up to date');
});

test("an entity's tab has its dashboards, and names a dead link", async ({
  page,
}) => {
  await openEntity(page, 'component/billing-service');
  await page.getByRole('link', { name: 'Data Refresh' }).last().click();
  await expect(page).toHaveURL(/billing-service\/data-refresh$/);
  await expect(page.getByRole('rowheader')).toHaveCount(2);
  await expect(band(page)).toContainText('2 dashboards are on schedule');
  await expect(page.getByText('resource:default/refund-rates')).toBeVisible();
});

test("an entity's overview card leads to a dashboard's reason", async ({
  page,
}) => {
  await openEntity(page, 'component/storefront');
  await page.getByRole('link', { name: 'Why: Customer segments' }).click();
  await expect(page.getByText('Update the query to match')).toBeVisible();
});
