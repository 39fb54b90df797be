import { expect } from '@playwright/test';
import { test } from './portal';
import { scan } from './scan';

test("an alert in the guest's inbox leads to Acknowledge", async ({ page }) => {
  const alert = page.getByRole('link', { name: /Supplier prices/ }).first();
  await expect(async () => {
    await page.goto('/notifications');
    await page.getByPlaceholder('Filter').fill('Supplier prices');
    await expect(alert).toBeVisible({ timeout: 4000 });
  }).toPass();
  await page.goto((await alert.getAttribute('href'))!);

  const incident = page.getByRole('region', { name: 'Open incident' });
  await expect(incident).toContainText(/Delivered\s*Operations/);
  const acknowledge = incident.getByRole('button', { name: 'Acknowledge' });
  await expect(acknowledge).toBeInViewport();
  await scan(page, 'An open incident');
  await acknowledge.click();
  await expect(incident).toContainText(/Acknowledged by guest/i);

  await incident.getByRole('button', { name: 'Mute' }).click();
  await page.getByLabel('Reason').fill('The <b>supplier</b> is moving');
  await page.keyboard.press('Enter');
  await expect(page.getByText('The <b>supplier</b> is moving')).toBeVisible();
  await expect(page.getByText('Failing', { exact: true })).toBeVisible();
  await page.getByRole('button', { name: 'Unmute' }).click();
  await expect(page.getByText('Alerts are muted')).toBeHidden();
});
