import { createFrontendModule } from '@backstage/frontend-plugin-api';
import { renderTestApp } from '@backstage/frontend-test-utils';
import { catalogApiRef } from '@backstage/plugin-catalog-react';
import { catalogApiMock } from '@backstage/plugin-catalog-react/testUtils';
import catalogPlugin from '@backstage/plugin-catalog/alpha';
import { HomePageLayoutBlueprint } from '@backstage/plugin-home-react/alpha';
import homePlugin from '@backstage/plugin-home/alpha';
import { screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { fakeApi } from './__testUtils__/fakeApi';
import { aFailingDashboard, anEntity } from './__testUtils__/fixtures';
import { aWorld } from './__testUtils__/renderScreen';
import dataRefreshPlugin from './alpha';
import { dataRefreshApiRef } from './api';

const SLOW = { timeout: 40_000 };
jest.setTimeout(60_000);

// The home page's own grid draws nothing until a browser has measured it.
const homeLayout = createFrontendModule({
  pluginId: 'home',
  extensions: [
    HomePageLayoutBlueprint.make({
      params: {
        loader:
          async () =>
          ({ widgets }) =>
            widgets.find(({ title }) => title === 'Data Refresh').component,
      },
    }),
  ],
});

function renderApp(path, { world, config } = {}) {
  renderTestApp({
    features: [dataRefreshPlugin, catalogPlugin, homePlugin, homeLayout],
    apis: [
      [dataRefreshApiRef, fakeApi(aWorld(world))],
      [catalogApiRef, catalogApiMock({ entities: [anEntity()] })],
    ],
    config,
    initialRouteEntries: [path],
  });
}

describe('in the new frontend system', () => {
  const entityPath = '/catalog/default/component/billing';

  it('shows the page, and opens a dashboard through the URL', async () => {
    renderApp('/data-refresh');
    await userEvent.click(await screen.findByText('Why?', {}, SLOW));
    expect(await screen.findByText(/succeeded on time/)).toBeVisible();
  });

  it('shows the entity tab', async () => {
    renderApp(`${entityPath}/data-refresh`);
    expect(await screen.findByRole('grid', {}, SLOW)).toHaveTextContent(
      'Revenue',
    );
  });

  it('shows the overview card', async () => {
    renderApp(entityPath);
    expect(await screen.findByText('Up to date', {}, SLOW)).toBeVisible();
  });

  it('shows the banner once config switches it on', async () => {
    renderApp(entityPath, {
      world: { dashboards: [aFailingDashboard()] },
      config: { app: { extensions: ['app-root-element:data-refresh/banner'] } },
    });
    expect(await screen.findByText('1 Failing', {}, SLOW)).toBeVisible();
  });

  it('shows the home widget', async () => {
    renderApp('/home');
    const counter = await screen.findByText('Failing', {}, SLOW);
    expect(counter.closest('a')).toHaveAttribute(
      'href',
      '/data-refresh?verdict=failing&needsAttention=true',
    );
  });
});
