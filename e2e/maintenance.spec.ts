import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { findPostgres, withPostgres } from '../scripts/lib/postgres';
import { openDashboard, postgresUrl, test } from './portal';
import { scan } from './scan';

const DASHBOARD = '/api/data-refresh/dashboards/resource/default/bin-counts';
const REASON = 'Upgrading <b>PostgreSQL</b>';

test.skip(!postgresUrl, 'It needs PostgreSQL.');

test('a window over a stopped PostgreSQL alerts nobody, and all is green within a minute of its return', async ({
  page,
  request,
}) => {
  // It waits for a slot and then for a probe.
  test.slow();
  const token = await readFile(process.env.PORTAL_TOKEN_FILE!, 'utf8');
  const headers = { authorization: `Bearer ${token.trim()}` };
  const setState = async (state: string): Promise<void> =>
    expect(
      await request.patch(`${DASHBOARD}/settings`, {
        headers,
        data: { state },
      }),
    ).toBeOK();
  const verdict = (name: string) =>
    page.getByText(name, { exact: true }).first();

  await withPostgres(
    findPostgres()!,
    async (_, server) => {
      await openDashboard(page, 'bin-counts');
      await setState('active');
      await page.getByRole('button', { name: 'Plan maintenance' }).click();
      const dialog = page.getByRole('dialog');
      await dialog.getByRole('radio', { name: 'Sources' }).click();
      await expect(dialog).toContainText('stockroom');
      await dialog.getByLabel('Reason').fill(REASON);
      await scan(page, 'Planning maintenance');
      await dialog.getByRole('button', { name: 'Plan', exact: true }).click();
      await expect(page.getByText(/^Under maintenance until/)).toBeVisible();
      await expect(verdict('Up to date')).toBeVisible();

      server.stop();
      await expect(verdict('Failing')).toBeVisible();
      await expect(page.getByText(REASON)).toBeVisible();

      // Its next retry is 15 minutes away, so only the probe can do this.
      server.start();
      await expect(verdict('Up to date')).toBeVisible({ timeout: 55_000 });

      await page.goto('/data-refresh?tab=incidents');
      const panel = page.getByRole('region', { name: 'Maintenance' });
      await expect(panel).toContainText('In progress');
      await panel.getByRole('button', { name: `End now: ${REASON}` }).click();
      await dialog.getByRole('button', { name: 'End now' }).click();
      await expect(panel).not.toContainText(REASON);
      await setState('paused');
    },
    { url: process.env.STOCKROOM_URL },
  );

  const incidents = await request.get(`${DASHBOARD}/incidents`, { headers });
  expect((await incidents.json()).items).toEqual([]);
});
