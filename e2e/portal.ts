import {
  expect,
  test as base,
  type Locator,
  type Page,
} from '@playwright/test';

/** The throw-away PostgreSQL that the test command provides, if it found one. */
export const postgresUrl = Object.entries(process.env).find(([name]) =>
  /^BACKSTAGE_TEST_DATABASE_POSTGRES\d+_CONNECTION_STRING$/.test(name),
)?.[1];

export async function signIn(page: Page): Promise<void> {
  await page.goto('/');
  await page.getByRole('button', { name: 'Enter' }).click();
  await expect(page.getByRole('link', { name: 'Catalog' })).toBeVisible();
}

/** A test whose browser has chosen the guest before, so that any page signs it in. */
export const test = base.extend({
  page: async ({ page }, run) => {
    const crashes: Error[] = [];
    page.on('pageerror', error => crashes.push(error));
    await page.addInitScript(
      "localStorage.setItem('@backstage/core:SignInPage:provider', 'guest')",
    );
    await run(page);
    expect(crashes).toEqual([]);
  },
});

export function band(page: Page): Locator {
  return page.getByRole('region', { name: 'Attention' });
}

export function row(page: Page, title: string): Locator {
  return page.getByRole('row').filter({ hasText: title });
}

/** Picks an item from the menu in a dashboard's row. */
export async function choose(
  page: Page,
  title: string,
  item: string,
): Promise<void> {
  await page.getByRole('button', { name: `More actions: ${title}` }).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** Opens an entity's page, once the catalog has read that entity. */
export async function openEntity(page: Page, path: string): Promise<void> {
  await expect(async () => {
    await page.goto(`/catalog/default/${path}`);
    await expect(
      page.getByRole('link', { name: 'Overview', exact: true }),
    ).toBeVisible({ timeout: 5000 });
  }).toPass();
}

/** Opens a dashboard's page, once the backend has learnt of that dashboard. */
export async function openDashboard(
  page: Page,
  name: string,
  section: string = 'checks',
): Promise<void> {
  await expect(async () => {
    await page.goto(
      `/data-refresh?dashboard=resource:default/${name}&section=${section}`,
    );
    await expect(page.getByRole('tab', { name: 'Settings' })).toBeVisible({
      timeout: 5000,
    });
  }).toPass();
}

/** Runs a dashboard for the first and second time, and opens the comparison of those runs. */
export async function compareTwoRuns(
  page: Page,
  name: string,
  title: string,
): Promise<void> {
  await openDashboard(page, name);
  await page.goto(`/data-refresh?tab=history&of=resource:default/${name}`);
  for (const number of ['#1', '#2']) {
    await page.getByRole('button', { name: `Run now: ${title}` }).click();
    await page
      .getByRole('dialog')
      .getByRole('button', { name: 'Run now' })
      .click();
    await expect(row(page, number)).toContainText('Succeeded');
  }
  await row(page, '#2').getByRole('link', { name: 'View' }).click();
  await page.getByRole('button', { name: /Compare with/ }).click();
  await page.getByRole('option', { name: '#1' }).click();
}
