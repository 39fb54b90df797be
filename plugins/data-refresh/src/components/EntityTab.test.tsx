import { EntityProvider } from '@backstage/plugin-catalog-react';
import { screen } from '@testing-library/react';
import { aDashboard, anEntity, at } from '../__testUtils__/fixtures';
import { currentSearch, renderScreen } from '../__testUtils__/renderScreen';
import { EntityTab } from './EntityTab';

const tab = (
  <EntityProvider entity={anEntity()}>
    <EntityTab />
  </EntityProvider>
);

const none = { items: [], pageInfo: {} };

describe('the entity tab', () => {
  it('narrows every request to the entity', async () => {
    const { api, user } = await renderScreen(tab);
    await user.click(screen.getByRole('tab', { name: 'History' }));
    const { getSummary, getFacets, listDashboards, listRuns } = api;
    const entities = [getSummary, getFacets, listDashboards, listRuns].map(
      ({ mock }) => [...new Set(mock.calls.map(([query]) => query.entity))],
    );
    expect(entities).toEqual(Array(4).fill(['component:default/billing']));
  });

  it('keeps the lesser views under More, each at an address of its own', async () => {
    const { api, user } = await renderScreen(tab, {
      search: '?tab=activity&cursor=9',
      answers: {
        listActivity: none,
        listSources: none,
        getTimeline: { ...none, from: at(-1), now: at(0), to: at(1) },
      },
    });
    expect(screen.getAllByRole('tab').map(each => each.textContent)).toEqual([
      'Dashboards',
      'History',
      'Incidents',
      'Reliability',
      'More',
    ]);
    expect(screen.getByRole('radio', { name: 'Activity' })).toBeChecked();
    await user.click(screen.getByRole('tab', { name: 'More', selected: true }));
    expect(currentSearch()).toBe('?tab=activity&cursor=9');

    await user.click(screen.getByRole('radio', { name: 'Sources' }));
    expect(currentSearch()).toBe('?tab=sources');
    expect(api.listSources).toHaveBeenCalledWith({
      entity: 'component:default/billing',
    });

    await user.click(screen.getByRole('tab', { name: 'History' }));
    await user.click(screen.getByRole('tab', { name: 'More' }));
    expect(currentSearch()).toBe('?tab=timeline');
  });

  it('leads with the page of an entity that is a dashboard', async () => {
    const entity = {
      ...anEntity(),
      kind: 'Resource',
      metadata: { name: 'revenue' },
      spec: { refresh: {} },
    };
    const { user } = await renderScreen(
      <EntityProvider entity={entity}>
        <EntityTab />
      </EntityProvider>,
      { dashboards: [aDashboard(), aDashboard({ name: 'rates' })] },
    );
    expect(screen.getByRole('heading', { name: 'Revenue' })).toBeVisible();

    await user.click(screen.getByText('All dashboards of this entity'));
    await user.click(await screen.findByRole('link', { name: 'Rates' }));
    expect(await screen.findByRole('heading', { name: 'Rates' })).toBeVisible();
  });

  it('names a link that leads nowhere, even with no dashboards', async () => {
    const summary = { unresolvedLinks: ['resource:default/refunds'] };
    await renderScreen(tab, { dashboards: [], summary });
    expect(screen.getByText('resource:default/refunds')).toBeVisible();
    expect(screen.getByText('No dashboards yet')).toBeVisible();
  });
});
