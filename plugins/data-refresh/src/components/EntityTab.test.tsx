import { EntityProvider } from '@backstage/plugin-catalog-react';
import { screen } from '@testing-library/react';
import { aDashboard, anEntity } from '../__testUtils__/fixtures';
import { renderScreen } from '../__testUtils__/renderScreen';
import { EntityTab } from './EntityTab';

const tab = (
  <EntityProvider entity={anEntity()}>
    <EntityTab />
  </EntityProvider>
);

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
