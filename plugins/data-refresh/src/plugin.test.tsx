import { EntityProvider } from '@backstage/plugin-catalog-react';
import { screen, waitFor } from '@testing-library/react';
import { Route, Routes } from 'react-router-dom';
import {
  DataRefreshPage,
  EntityDataRefreshCard,
  EntityDataRefreshContent,
  HomePageDataRefreshCard,
  dataRefreshApiRef,
  dataRefreshPlugin,
} from '.';
import { anEntity } from './__testUtils__/fixtures';
import { renderScreen } from './__testUtils__/renderScreen';

// The first use of each extension compiles its lazily loaded module.
jest.setTimeout(60_000);

const routes = (
  <Routes>
    <Route path="/data-refresh" element={<DataRefreshPage />} />
  </Routes>
);

const onEntityPage = element => (
  <EntityProvider entity={anEntity()}>{element}</EntityProvider>
);

describe('in the legacy frontend system', () => {
  it.each([
    ['page', routes, /Data Refresh.*on schedule.*Revenue/],
    [
      'entity tab',
      onEntityPage(<EntityDataRefreshContent />),
      /History.*Revenue/,
    ],
    [
      'overview card',
      onEntityPage(<EntityDataRefreshCard />),
      /Data Refresh.*Revenue.*Up to date/,
    ],
    [
      'home widget',
      <HomePageDataRefreshCard />,
      /Data Refresh.*on schedule.*0 Failing/,
    ],
  ])('shows the %s', async (_, element, words) => {
    await renderScreen(element);
    await waitFor(() => expect(document.body).toHaveTextContent(words));
  });

  it("opens a dashboard's page from its address", async () => {
    await renderScreen(routes, {
      search: '?dashboard=resource:default/revenue&section=query',
    });
    expect(await screen.findByText(/select month, arr/)).toBeVisible();
  });

  it("provides a client that calls the backend's routes", async () => {
    const [{ api, factory }] = dataRefreshPlugin.getApis();
    const fetch = jest.fn(async () => new Response('{"total":3}'));
    const client = factory({
      discoveryApi: { getBaseUrl: async id => `http://localhost/api/${id}` },
      fetchApi: { fetch },
    });
    expect(api).toBe(dataRefreshApiRef);
    expect(await client.getSummary()).toEqual({ total: 3 });
    expect(fetch.mock.calls[0][0]).toBe(
      'http://localhost/api/data-refresh/summary',
    );
  });
});
