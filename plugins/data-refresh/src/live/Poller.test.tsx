import { signalApiRef } from '@backstage/plugin-signals-react';
import { TestApiProvider } from '@backstage/test-utils';
import { act, screen } from '@testing-library/react';
import { aDashboard, anActiveRun, at } from '../__testUtils__/fixtures';
import { greenThings, pass, renderScreen } from '../__testUtils__/renderScreen';
import { Page } from '../components/Page';
import { HOUR, MINUTE, SECOND } from '../format/time';

const LOST = 'Cannot reach the Data Refresh backend';

async function setVisibility(state) {
  jest.spyOn(document, 'visibilityState', 'get').mockReturnValue(state);
  await act(async () => document.dispatchEvent(new Event('visibilitychange')));
}

afterEach(() => jest.restoreAllMocks());

describe('polling', () => {
  it('asks once a minute at rest, for the band and table together', async () => {
    const { api } = await renderScreen(<Page />);
    await pass(59 * SECOND);
    expect(api.getSummary).toHaveBeenCalledTimes(1);
    await pass(2 * SECOND);
    expect(api.getSummary).toHaveBeenCalledTimes(2);
    expect(api.listDashboards).toHaveBeenCalledTimes(2);
  });

  it('asks every ten seconds while a list has a run in it', async () => {
    const dashboards = [aDashboard({ activeRun: anActiveRun() })];
    const { api } = await renderScreen(<Page />, { dashboards });
    await pass(35 * SECOND);
    expect(api.listDashboards).toHaveBeenCalledTimes(4);
  });

  it('looks again as soon as a green dashboard is due to go stale', async () => {
    const dashboards = [aDashboard({ staleAt: at(15 * SECOND) })];
    const { world } = await renderScreen(<Page />, { dashboards });
    world.dashboards = [aDashboard({ verdict: 'stale', needsAttention: true })];
    await pass(17 * SECOND);
    expect(greenThings()).toEqual([]);
  });

  it('looks again when time alone changes a verdict that is not on screen', async () => {
    const summary = { changesAt: at(4 * SECOND) };
    const { api } = await renderScreen(<Page />, { summary });
    await pass(6 * SECOND);
    expect(api.getSummary).toHaveBeenCalledTimes(2);
  });

  it('stops in a hidden tab, and is not green on return until it has asked', async () => {
    const { api, world } = await renderScreen(<Page />);
    await setVisibility('hidden');
    await pass(3 * MINUTE);
    expect(api.getSummary).toHaveBeenCalledTimes(1);

    world.outage = 'hang';
    await setVisibility('visible');
    expect(api.getSummary).toHaveBeenCalledTimes(2);
    expect(greenThings()).toEqual([]);
  });

  it("counts ages by the server's clock, and keeps counting", async () => {
    await renderScreen(<Page />, { skew: 9 * HOUR });
    expect(screen.getByRole('grid')).toHaveTextContent('Updated 7m ago');
    await pass(61 * SECOND);
    expect(screen.getByRole('grid')).toHaveTextContent('Updated 8m ago');
  });
});

describe('with signals', () => {
  async function renderSignalled() {
    const unsubscribe = jest.fn();
    const subscribe = jest.fn(() => ({ unsubscribe }));
    const { api } = await renderScreen(
      <TestApiProvider apis={[[signalApiRef, { subscribe }]]}>
        <Page />
      </TestApiProvider>,
    );
    const [[channel, onMessage]] = subscribe.mock.calls;
    expect(channel).toBe('data-refresh');
    return { api, signal: () => act(async () => onMessage({})) };
  }

  it('asks at once after a signal, and then rests', async () => {
    const { api, signal } = await renderSignalled();
    await pass(10 * SECOND);
    await signal();
    await pass(1);
    expect(api.listDashboards).toHaveBeenCalledTimes(2);
    await pass(30 * SECOND);
    expect(api.listDashboards).toHaveBeenCalledTimes(2);
  });

  it('asks every two seconds at most, however many signals come', async () => {
    const { api, signal } = await renderSignalled();
    for (let sent = 0; sent < 41; sent++) {
      await signal();
      await pass(SECOND / 4);
    }
    expect(api.getSummary).toHaveBeenCalledTimes(6);
  });

  it('asks nothing in a hidden tab', async () => {
    const { api, signal } = await renderSignalled();
    await setVisibility('hidden');
    await signal();
    await pass(10 * SECOND);
    expect(api.getSummary).toHaveBeenCalledTimes(1);
  });
});

describe('when the backend cannot be reached', () => {
  it.each(['error', 'hang'])(
    'says so after an %s, with nothing green, and recovers',
    async outage => {
      const { world } = await renderScreen(<Page />);
      expect(greenThings()).toHaveLength(2);

      world.outage = outage;
      await pass(72 * SECOND);
      expect(screen.getByRole('alert')).toHaveTextContent(LOST);
      expect(screen.getByRole('alert')).toHaveTextContent(
        'Last confirmed 1m ago',
      );
      expect(screen.getByText('Was: Up to date')).toBeVisible();
      expect(screen.queryByText(/on schedule/)).toBeNull();
      expect(greenThings()).toEqual([]);

      world.outage = undefined;
      await pass(21 * SECOND);
      expect(screen.queryByRole('alert')).toBeNull();
      expect(greenThings()).toHaveLength(2);
    },
  );

  it('is not green when only the table fails', async () => {
    const { api } = await renderScreen(<Page />);
    api.listDashboards.mockRejectedValue(new TypeError('Failed to fetch'));
    await pass(61 * SECOND);
    expect(screen.getByRole('alert')).toHaveTextContent(LOST);
    expect(greenThings()).toEqual([]);
  });

  it('turns a first request that hangs into an error that can be retried', async () => {
    const { world, user } = await renderScreen(<Page />, { outage: 'hang' });
    expect(screen.getByRole('progressbar')).toBeVisible();
    await pass(11 * SECOND);
    expect(screen.getByRole('alert')).toHaveTextContent('did not answer');

    world.outage = undefined;
    await user.click(screen.getByRole('button', { name: 'Try again' }));
    await pass(1);
    expect(screen.getByRole('grid')).toHaveTextContent('Up to date');
  });
});
