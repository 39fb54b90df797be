import { screen, within } from '@testing-library/react';
import { aRun, at } from '../../__testUtils__/fixtures';
import { pass, renderScreen } from '../../__testUtils__/renderScreen';
import { HOUR } from '../../format/time';
import { Page } from '../Page';

const failure = { class: 'connection_auth', reason: 'The login was refused.' };
const source = {
  name: 'warehouse',
  type: 'postgres',
  region: 'eu-west',
  runner: null,
  dashboards: 3,
  failing: 2,
  lastOutcome: {
    at: at(-HOUR),
    entityRef: 'resource:default/revenue',
    title: 'Revenue',
    failure,
  },
};
const runner = {
  name: 'office',
  gateway: 'office',
  alive: false,
  lastSeenAt: null,
  running: 0,
  maxParallel: null,
};
const plan = {
  name: 'finance',
  owners: [],
  sources: ['warehouse'],
  dashboards: 3,
  expiresAt: null,
  runTime: { used: 85 * HOUR, limit: 100 * HOUR },
  storage: { used: 5 * 1024 ** 3, limit: null },
  suspension: null,
  lapse: null,
};

const pageOf = (...items) => ({ items, pageInfo: {} });

function renderSources(admin, sources = [source]) {
  return renderScreen(<Page />, {
    search: '?tab=sources',
    summary: { admin },
    answers: {
      listSources: pageOf(...sources),
      listRunners: pageOf(runner),
      listPlans: pageOf(plan),
    },
  });
}

describe('sources', () => {
  it('shows the mistake in the config of a source, which cannot be tested', async () => {
    const mistake = 'dataRefresh.sources.warehouse.url: Required';
    await renderSources(true, [{ ...source, kind: null, mistake }]);
    expect(screen.getByText(mistake)).toBeVisible();
    expect(screen.queryByRole('button', { name: /^Test/ })).toBeNull();
  });

  it("shows anyone a source's state, and nothing of an admin's", async () => {
    const { api } = await renderSources(false);
    expect(screen.getByRole('grid')).toHaveTextContent(
      /postgres.*eu-west.*Failed.*login was refused/,
    );
    expect(screen.getByRole('link', { name: '2 failing' })).toHaveAttribute(
      'href',
      '/data-refresh?verdict=failing&source=warehouse&needsAttention=true',
    );
    expect(screen.queryByRole('button', { name: /^Test/ })).toBeNull();
    expect(api.listRunners).not.toHaveBeenCalled();
    expect(api.listPlans).not.toHaveBeenCalled();
  });

  it('tests a connection afresh each time', async () => {
    const { api, user } = await renderSources(true);
    expect(api.testSource).not.toHaveBeenCalled();
    api.testSource.mockResolvedValue({
      ok: true,
      message: 'Fine.',
      failure: null,
    });
    await user.click(screen.getByRole('button', { name: /^Test/ }));
    expect(await screen.findByText('Connected')).toBeVisible();
    await user.keyboard('{Escape}');

    api.testSource.mockReturnValue(new Promise(() => {}));
    await user.click(screen.getByRole('button', { name: /^Test/ }));
    expect(
      within(screen.getByRole('dialog')).getByRole('progressbar'),
    ).toBeVisible();
  });

  it('shows an admin runners and usage, and suspends and resumes a plan', async () => {
    const { api, user } = await renderSources(true);
    expect(screen.getByRole('grid', { name: 'Runners' })).toHaveTextContent(
      /Never.*Offline/,
    );
    expect(screen.getByRole('grid', { name: 'Plans' })).toHaveTextContent(
      /85h of 100h.*5GB, no limit/,
    );

    await user.click(screen.getByRole('button', { name: /^Suspend the plan/ }));
    await user.click(screen.getByRole('button', { name: 'Suspend' }));
    expect(api.suspendPlan).not.toHaveBeenCalled();

    const suspension = {
      reason: 'Unpaid bill',
      by: 'user:default/guest',
      at: at(0),
    };
    api.listPlans.mockResolvedValue(
      pageOf({ ...plan, suspension, lapse: { cause: 'suspended' } }),
    );
    await user.type(screen.getByRole('textbox'), 'Unpaid bill');
    await user.click(screen.getByRole('button', { name: 'Suspend' }));
    expect(api.suspendPlan).toHaveBeenCalledWith('finance', {
      reason: 'Unpaid bill',
    });

    await pass(1);
    api.resumePlan.mockResolvedValue(plan);
    await user.click(screen.getByRole('button', { name: /^Resume the plan/ }));
    expect(api.resumePlan).toHaveBeenCalledWith('finance');
  });

  it("is where a connection failure's remedy leads", async () => {
    await renderScreen(<Page />, {
      search: '?tab=history&expanded=run-1',
      runs: [aRun({ status: 'failed', failure, runner: 'office' })],
    });
    expect(screen.getByText('on office')).toBeVisible();
    expect(
      screen.getByRole('link', { name: /state of the sources/ }),
    ).toHaveAttribute('href', '/data-refresh?tab=sources');
  });
});
