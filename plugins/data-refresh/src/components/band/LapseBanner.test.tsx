import { screen } from '@testing-library/react';
import {
  aDashboard,
  aFailingDashboard,
  aRun,
} from '../../__testUtils__/fixtures';
import { currentSearch, renderScreen } from '../../__testUtils__/renderScreen';
import { Page } from '../Page';

const lapse = {
  plan: 'finance',
  cause: 'expired',
  reason: 'The plan has expired.',
  renewUrl: 'https://example.com/plans',
};
const lapsed = aDashboard({ verdict: 'plan_lapsed', lapse });
const summary = { lapses: [{ ...lapse, dashboards: 1 }] };
const BANNER = { name: '1 dashboard is paused by the plan finance' };

describe('a lapsed plan', () => {
  it('replaces the band when it is the only trouble', async () => {
    await renderScreen(<Page />, { dashboards: [lapsed], summary });
    expect(screen.getByRole('region', BANNER)).toHaveTextContent(lapse.reason);
    expect(screen.getByRole('link', { name: /Renew/ })).toHaveAttribute(
      'href',
      lapse.renewUrl,
    );
    expect(screen.queryByRole('region', { name: 'Attention' })).toBeNull();
    expect(screen.getByRole('grid')).toHaveTextContent('Not refreshing');
    expect(screen.getByRole('grid')).not.toHaveTextContent('in 53m');
  });

  it('leads to the dashboards that this plan has stopped, whatever their verdicts', async () => {
    const { api, user } = await renderScreen(<Page />, {
      dashboards: [aFailingDashboard({ lapse })],
      summary,
    });
    await user.click(screen.getByText(BANNER.name));
    expect(api.listDashboards).toHaveBeenLastCalledWith(
      expect.objectContaining({ stoppedBy: 'finance', verdict: [] }),
    );
    expect(screen.getByRole('grid')).toHaveTextContent('FailingPlan lapsed');

    await user.click(screen.getByText('Paused by the plan finance'));
    expect(currentSearch()).toBe('');
  });

  it.each([
    aFailingDashboard(),
    aDashboard({ name: 'costs', verdict: 'upstream_problem' }),
  ])('hides no dashboard that is $verdict', async other => {
    await renderScreen(<Page />, { dashboards: [lapsed, other], summary });
    expect(screen.getByRole('region', BANNER)).toBeVisible();
    expect(screen.getByRole('region', { name: 'Attention' })).toBeVisible();
  });

  it('has skips that read Paused, in no colour, and count against nothing', async () => {
    const failure = { class: 'plan_lapsed', reason: lapse.reason };
    await renderScreen(<Page />, {
      search: `?tab=history&of=${lapsed.entityRef}`,
      runs: [aRun({ number: 2, status: 'skipped', failure }), aRun()],
    });
    expect(screen.getByText('Paused')).toHaveAttribute('data-tone', 'neutral');
    expect(
      await screen.findByRole('img', { name: '#2: Paused' }),
    ).toHaveAttribute('data-tone', 'neutral');
    expect(screen.getByText('1 of 1 run succeeded')).toBeVisible();
  });
});
