import { toastApiRef, useAppLocation } from '@backstage/frontend-plugin-api';
import { entityRouteRef } from '@backstage/plugin-catalog-react';
import { TestApiProvider, renderInTestApp } from '@backstage/test-utils';
import { act, screen } from '@testing-library/react';
import userEvent, { type UserEvent } from '@testing-library/user-event';
import type { DataRefreshApi } from 'backstage-plugin-data-refresh-common';
import { dataRefreshApiRef } from '../api';
import { SECOND } from '../format/time';
import { rootRouteRef } from '../routes';
import { fakeApi, type World } from './fakeApi';
import { NOW, aDashboard, aRun } from './fixtures';

export function aWorld(overrides: Partial<World> = {}): World {
  return {
    dashboards: [aDashboard()],
    runs: [aRun()],
    data: { columns: [{ name: 'n', type: 'INTEGER' }], rows: [{ n: 1 }] },
    datasets: [
      {
        name: 'main',
        sql: 'select month, arr from subscriptions',
        keys: ['month'],
      },
    ],
    checks: {},
    proposals: { items: [], yaml: '' },
    diagnosis: { trouble: [], causes: [], chain: [] },
    summary: {},
    skew: 0,
    ...overrides,
  };
}

/** Lets time pass a second at a time, so that effects can set their next timer. */
export async function pass(millis: number): Promise<void> {
  for (let left = millis; left > 0; left -= SECOND) {
    await act(() => jest.advanceTimersByTimeAsync(Math.min(left, SECOND)));
  }
}

/** The query string of the app's URL. */
export function currentSearch(): string | null {
  return screen.getByTestId('location').getAttribute('data-search');
}

/** Everything on screen that is green. */
export function greenThings(): Element[] {
  return [...document.querySelectorAll('[data-tone="success"]')];
}

function Location(): JSX.Element {
  return <i data-testid="location" data-search={useAppLocation().search} />;
}

/** Renders a screen against a fake backend and a fake clock. */
export async function renderScreen(
  element: JSX.Element,
  {
    search = '',
    answers,
    ...contents
  }: Partial<World> & {
    search?: string;
    /** Answers for the methods that the world has no say in. */
    answers?: Partial<Record<keyof DataRefreshApi, unknown>>;
  } = {},
): Promise<{
  world: World;
  api: jest.Mocked<DataRefreshApi>;
  toast: jest.Mock;
  user: UserEvent;
}> {
  const world = aWorld(contents);
  jest.useFakeTimers({ now: NOW - world.skew });
  const api = fakeApi(world);
  for (const [method, answer] of Object.entries(answers ?? {})) {
    (api[method as keyof DataRefreshApi] as jest.Mock).mockResolvedValue(
      answer,
    );
  }
  const toast = jest.fn();
  await renderInTestApp(
    <TestApiProvider
      apis={[
        [dataRefreshApiRef, api],
        [toastApiRef, { post: toast }],
      ]}
    >
      {element}
      <Location />
    </TestApiProvider>,
    {
      routeEntries: [`/data-refresh${search}`],
      mountedRoutes: {
        '/data-refresh': rootRouteRef,
        '/catalog/:namespace/:kind/:name': entityRouteRef,
      },
    },
  );
  await pass(1);
  const user = userEvent.setup({
    advanceTimers: millis => act(() => jest.advanceTimersByTimeAsync(millis)),
  });
  return { world, api, toast, user };
}
