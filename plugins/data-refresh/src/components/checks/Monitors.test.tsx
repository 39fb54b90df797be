import { screen, within } from '@testing-library/react';
import { aCheck, aDashboard, at } from '../../__testUtils__/fixtures';
import { pass, renderScreen } from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

const ref = 'resource:default/revenue';
const open = (items, world = {}) =>
  renderScreen(<Page />, {
    search: `?dashboard=${ref}`,
    checks: { items },
    ...world,
  });
const aMonitor = (name, fields = {}) =>
  aCheck({ name, kind: 'monitor', automatic: true, ...fields });
const row = name => screen.getByRole('listitem', { name });
const normal = () => screen.queryByRole('button', { name: /This is normal/ });

describe('monitors in the Checks section', () => {
  it('are folded away while they are quiet', async () => {
    const { user } = await open([
      aMonitor('main: rows'),
      aMonitor('main: keys', { state: 'pending' }),
      aMonitor('main: sums', { state: 'failed', severity: 'warn' }),
      aCheck({ name: 'written' }),
    ]);
    const list = screen.getByRole('list', { name: 'Checks' });
    expect(list.children).toHaveLength(2);
    expect(list.children[0]).toHaveTextContent(/^Warningmain: sumsAutomatic/);
    expect(screen.getByText('1 of 2 pass')).toBeInTheDocument();
    expect(screen.queryByText('main: rows')).toBeNull();
    expect(normal()).toBeNull();

    await user.click(
      screen.getByRole('button', { name: '2 monitors with nothing to report' }),
    );
    expect(row('main: keys')).toHaveTextContent(/^Learning/);
  });

  it('are marked as normal in one click', async () => {
    const { user, api } = await open([
      aMonitor('main: rows', { state: 'failed' }),
    ]);
    await user.click(normal());
    expect(api.markNormal).toHaveBeenCalledWith(ref, 'main: rows');
  });

  it('offer no click and ask for no values without the right to them', async () => {
    const can = { run: true, manage: false, readData: false };
    const { api } = await open(
      [aMonitor('main: rows', { state: 'failed', withheld: true })],
      { dashboards: [aDashboard({ can })] },
    );
    expect(row('main: rows')).toHaveTextContent('are hidden');
    expect(normal()).toBeNull();
    expect(api.getCheckSeries).not.toHaveBeenCalled();
  });

  it('say in words and in a table what their chart shows', async () => {
    const { user, api } = await open([aCheck({ hasSeries: true })]);
    const narrow = { min: 90, max: 1500.4 };
    api.getCheckSeries.mockResolvedValue({
      items: [
        { name: 'Empty', points: [] },
        {
          name: '<b>Rows</b>',
          unit: 'number',
          per: 'day',
          timezone: 'UTC',
          points: [
            { at: at(-86_400), value: 113, narrow: null, state: 'pending' },
            { at: at(0), value: 12, narrow, state: 'failed' },
          ],
        },
      ],
    });
    await user.click(screen.getByRole('button', { name: 'Details: grain' }));
    await pass(100);
    const figure = screen.getByRole('figure');
    expect(figure).toHaveTextContent(
      /<b>Rows<\/b>2 days.*: 12 · expected 90 to 1,500 · 1 outside the expected range/,
    );

    await user.click(screen.getByRole('button', { name: 'Show as a table' }));
    const [, latest, first] = within(figure).getAllByRole('row');
    expect(latest).toHaveTextContent(/1290 to 1,500Failed$/);
    expect(first).toHaveTextContent(/113–Learning$/);
  });
});
