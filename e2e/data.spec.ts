import { expect } from '@playwright/test';
import { compareTwoRuns, test } from './portal';
import { scan } from './scan';

const TITLE = '<img src=x id=title>';
const PAGE = '/data-refresh?dashboard=resource:default/markup';

// The second test reads the runs that the first makes.
test.describe.configure({ mode: 'serial' });

test('two runs that differ in one value show that value alone', async ({
  page,
}) => {
  await compareTwoRuns(page, 'markup', TITLE);

  await page.reload();
  const changed = page.getByRole('region', { name: '1 row changed' });
  await expect(changed.getByRole('cell').first()).toHaveText('2');
  const [before, after, ...others] = await changed
    .locator('del, ins')
    .allTextContents();
  expect(after > before).toBe(true);
  expect(others).toEqual([]);
  await expect(page.getByText(/rows? (added|removed)/)).toHaveCount(0);

  await scan(page, 'Comparison');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 400, height: 900 });
  await expect(page.locator('body')).toHaveAttribute('data-theme-mode', 'dark');
  await expect(changed).toBeVisible();
  await scan(page, 'Comparison, dark and narrow');
});

test('HTML in names, SQL, messages and values shows as text', async ({
  page,
}) => {
  const showsAsText = async (...ids: string[]): Promise<void> => {
    for (const id of ids) {
      await expect(page.locator('body')).toContainText(`<img src=x id=${id}>`);
    }
    await expect(page.locator('img[src="x"]')).toHaveCount(0);
  };

  for (const tab of ['dashboards', 'timeline', 'activity']) {
    await page.goto(`/data-refresh?search=markup&tab=${tab}`);
    await showsAsText('title');
  }

  await page.goto(`${PAGE}&section=checks`);
  await showsAsText('title', 'check');
  await expect(
    page.getByText(/"<img src=x id=message>" not found/),
  ).toBeAttached();
  await page.getByRole('tab', { name: 'Query' }).click();
  await showsAsText('cell');
  await page.getByRole('tab', { name: 'Data', exact: true }).click();
  await expect(page.getByRole('cell', { name: 'id=cell' })).toBeVisible();
  await showsAsText('cell', 'column');
});
