import { screen, within } from '@testing-library/react';
import { aDashboard, aFailingDashboard } from '../../__testUtils__/fixtures';
import {
  currentSearch,
  pass,
  renderScreen,
} from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

async function openReason(dashboard) {
  const search = `?open=reason&of=${dashboard.entityRef}`;
  const rendered = await renderScreen(<Page />, {
    search,
    dashboards: [dashboard],
  });
  return { ...rendered, dialog: screen.getByRole('dialog') };
}

describe("a dashboard's reason", () => {
  it('opens from the band, with a remedy and the detail folded away', async () => {
    const dashboards = [aFailingDashboard()];
    const { user } = await renderScreen(<Page />, { dashboards });
    await user.click(screen.getAllByRole('link', { name: 'Why: Churn' })[0]);

    const dialog = within(await screen.findByRole('dialog', { name: 'Churn' }));
    expect(dialog.getByText(/dataset main names is gone/)).toBeVisible();
    expect(dialog.getByText(/Update the query/)).toBeVisible();
    expect(dialog.getByText(/"tier" does not exist/)).not.toBeVisible();
    await user.click(dialog.getByText('Show details'));
    expect(dialog.getByText(/"tier" does not exist/)).toBeVisible();

    await user.keyboard('{Escape}');
    expect(currentSearch()).toBe('');
  });

  it('lists each problem of an invalid definition with its key path', async () => {
    const problems = [
      { path: 'spec.refresh.scheduel', message: 'Did you mean "schedule"?' },
      { path: 'spec.refresh.source', message: 'No such source' },
    ];
    const { dialog } = await openReason(
      aDashboard({ verdict: 'invalid', schedule: null, problems }),
    );
    const items = within(dialog).getAllByRole('listitem');
    expect(items.map(item => item.textContent)).toEqual(
      problems.map(({ path, message }) => path + message),
    );
  });

  it('explains a healthy dashboard too, and leads to its query', async () => {
    const { dialog, user } = await openReason(aDashboard());
    expect(dialog).toHaveTextContent(/succeeded on time.*Goes stale\s*in 2h/);
    await user.click(screen.getByRole('button', { name: 'View query' }));
    expect(screen.getByRole('dialog')).toHaveTextContent(
      /Version 1, on warehouse.*select month, arr.*Keys: month/,
    );
  });

  it('drops the verdict of a dashboard that has been removed', async () => {
    const { dialog, world } = await openReason(aDashboard());
    world.dashboards = [aDashboard({ name: 'other' })];
    await pass(61_000);
    expect(dialog).toHaveTextContent('Not found');
    expect(dialog).not.toHaveTextContent('Up to date');
  });
});
