import { expect, type Locator, type Page } from '@playwright/test';
import { openDashboard, test } from './portal';
import { scan } from './scan';

function graph(page: Page): Locator {
  return page.getByLabel('Lineage graph');
}

/** A subject below `size - 1` tables, each of which reads three more. The last is failing. */
function aTree(size: number): object {
  const nodes = Array.from({ length: size }, (_, n) => ({
    id: String(n),
    side: n === 0 ? 'self' : 'upstream',
    depth: Math.floor(Math.log(2 * n + 1.5) / Math.log(3)),
    cause: n === size - 1,
    visibility: 'shown',
    entityRef: `resource:default/table-${n}`,
    title: `Table ${n}`,
    type: 'table',
    verdict: n === size - 1 ? 'failing' : 'up_to_date',
    lastSuccessAt: null,
    unknownTables: [],
    untold: [],
  }));
  const edges = nodes
    .slice(1)
    .map(({ id }, n) => ({ from: id, to: String(Math.floor(n / 3)) }));
  return { nodes, edges };
}

test('the keyboard leads from a dashboard to the cause of its trouble', async ({
  page,
}) => {
  await openDashboard(page, 'revenue-in-dollars', 'lineage');
  const cause = graph(page).locator('[data-cause="true"]');
  await expect(cause).toContainText(/Exchange rates.*Cause/);

  await graph(page).getByRole('link', { name: 'Revenue in dollars' }).focus();
  await page.keyboard.press('ArrowLeft');
  await expect(cause.getByRole('link')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(
    page.getByRole('heading', { name: 'Exchange rates', exact: true }),
  ).toBeFocused();
  await expect(page.getByText(/This affects/)).toContainText(
    'Revenue in dollars',
  );
});

test('a lineage of 2,000 nodes shows its cause, and finds any other', async ({
  page,
}) => {
  await page.route('**/api/data-refresh/**/lineage', route =>
    route.fulfill({ json: aTree(2000) }),
  );
  await openDashboard(page, 'revenue-in-dollars', 'lineage');
  const cause = graph(page).getByRole('link', { name: 'Table 1999' });
  await cause.waitFor();
  await graph(page).scrollIntoViewIfNeeded();
  await expect(cause).toBeInViewport();
  await scan(page, 'A large lineage');

  await page.getByRole('searchbox').fill('table 1234');
  await expect(
    graph(page).getByRole('link', { name: 'Table 1234' }),
  ).toBeInViewport();
});

for (const [colorScheme, danger] of [
  ['light', 'rgb(120, 0, 120)'],
  ['dark', 'rgb(255, 170, 255)'],
] as const) {
  test(`the picture follows a portal's own theme, ${colorScheme}`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await openDashboard(page, 'revenue-in-dollars', 'lineage');
    await page.addStyleTag({
      content: `[data-theme-mode='${colorScheme}'] { --bui-fg-negative: ${danger}; --bui-negative-fg-subdued: ${danger}; --bui-font-regular: serif }`,
    });
    const cause = graph(page).locator('[data-cause="true"]');
    await expect(cause).toHaveCSS('border-color', danger);
    await expect(cause.getByText('Cause')).toHaveCSS('color', danger);
    await expect(cause.getByRole('link')).toHaveCSS('font-family', 'serif');
  });
}
