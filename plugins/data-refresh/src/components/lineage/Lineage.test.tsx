import { act, screen, within } from '@testing-library/react';
import { aDashboard, aLineage } from '../../__testUtils__/fixtures';
import {
  currentSearch,
  greenThings,
  pass,
  renderScreen,
} from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

// The graph's code is compiled at its first use.
jest.setTimeout(60_000);

// jsdom measures nothing.
global.ResizeObserver = class {
  observe() {}
  unobserve() {}
  disconnect() {}
};

const HIDDEN = {
  visibility: 'hidden',
  entityRef: null,
  title: null,
  type: null,
  verdict: null,
  lastSuccessAt: null,
};

async function open(lineage) {
  const rendered = await renderScreen(<Page />, {
    search: '?dashboard=resource:default/revenue&section=lineage',
    dashboards: [aDashboard()],
    answers: { getLineage: lineage },
  });
  await screen.findByText(/upstream,|Nothing is known/);
  return rendered;
}
const graph = async () => within(await screen.findByLabelText('Lineage graph'));
const rows = () => screen.getAllByRole('listitem').map(row => row.textContent);

describe('the lineage', () => {
  const small = aLineage(
    'revenue',
    [
      ['raw', 'orders'],
      ['orders', 'revenue'],
      ['secret', 'revenue'],
      ['revenue', 'board'],
      ['revenue', 'pack'],
    ],
    {
      raw: { cause: true, verdict: 'failing' },
      orders: { verdict: 'upstream_problem', unknownTables: ['erp.fx'] },
      secret: HIDDEN,
      revenue: { untold: ['Its query calls a function.'] },
      board: { type: 'dashboard' },
    },
  );

  it('marks the cause in words, names nothing hidden, and says what is not known', async () => {
    await open(small);
    expect(rows()).toEqual([
      'rawFailingCauseTable · 2 steps upstream',
      'ordersUpstream problemTable · 1 step upstreamIt reads erp.fx, which Data Refresh does not monitor.',
      'Hidden from you1 step upstream',
      'boardUp to dateDashboard · 1 step downstream',
      'packUp to dateTable · 1 step downstream',
    ]);
    expect(screen.getByText('Its query calls a function.')).toBeVisible();
    const picture = await graph();
    expect(picture.getByText('Cause').closest('[data-id]')).toHaveTextContent(
      'rawTableFailingCause',
    );
    expect(picture.getByText('Hidden from you').closest('a')).toBeNull();
    expect(
      picture.getByLabelText('Hidden from you feeds revenue'),
    ).toBeInTheDocument();
  });

  it('is walked with the arrow keys', async () => {
    const { user } = await open(small);
    const first = (await graph()).getByText('raw');
    act(() => first.focus());
    const visited = [];
    for (const key of ['Right', 'Right', 'Left']) {
      await user.keyboard(`{Arrow${key}}`);
      visited.push(document.activeElement.textContent);
    }
    expect(visited).toEqual(['orders', 'revenue', 'orders']);
    await user.keyboard('{Enter}');
    expect(currentSearch()).toBe(
      '?dashboard=resource%3Adefault%2Forders&section=lineage',
    );
  });

  it('is not green during an outage', async () => {
    const { api } = await open(small);
    await graph();
    api.getLineage.mockRejectedValue(new TypeError('Failed to fetch'));
    await pass(61_000);
    expect(greenThings()).toEqual([]);
  });

  it('finds one node in 2,000', async () => {
    const edges = Array.from({ length: 1999 }, (_, n) => [`t${n}`, 'revenue']);
    const { user } = await open(aLineage('revenue', edges));
    expect(
      (await graph()).getByText(/\+1,993 more linked/),
    ).toBeInTheDocument();
    await user.type(screen.getByRole('searchbox'), 'T1998');
    await pass(300);
    expect(rows()).toEqual(['t1998Up to dateTable · 1 step upstream']);
    expect((await graph()).getByText('t1998')).toBeInTheDocument();
  });

  it('says what could not be told even when nothing is joined', async () => {
    await open(
      aLineage('revenue', [], { revenue: { unknownTables: ['a.b', 'a.c'] } }),
    );
    expect(
      screen.getByText(/2 tables that Data Refresh does not monitor: a.b, a.c/),
    ).toBeVisible();
  });
});
