import { screen, within } from '@testing-library/react';
import {
  aDashboard,
  aFailingDashboard,
  at,
} from '../../__testUtils__/fixtures';
import { renderScreen } from '../../__testUtils__/renderScreen';
import { HOUR } from '../../format/time';
import { Page } from '../Page';

const maintenance = { from: at(0), until: at(HOUR), reason: 'Upgrade' };
const planned = {
  ...maintenance,
  id: '7',
  active: true,
  entities: [],
  sources: ['warehouse'],
  owners: [],
  dashboards: 3,
  by: 'deploy',
  schedule: null,
  canEnd: true,
};

describe('maintenance', () => {
  it('is named in the band, with its end and its reason', async () => {
    await renderScreen(<Page />, {
      dashboards: [aFailingDashboard({ maintenance })],
    });
    expect(screen.getByRole('region', { name: 'Attention' })).toHaveTextContent(
      /Under maintenance until .*2027.*: Upgrade/,
    );
  });

  it("is told once on a dashboard's page, where more can be planned", async () => {
    const dashboard = aDashboard({
      maintenance,
      reason: 'All is well. It is under maintenance until then: Upgrade',
    });
    const { api, user } = await renderScreen(<Page />, {
      search: `?dashboard=${dashboard.entityRef}`,
      dashboards: [dashboard],
    });
    expect(screen.getAllByText(/under maintenance/i)).toHaveLength(1);
    await user.click(screen.getByRole('button', { name: 'Plan maintenance' }));
    const dialog = within(screen.getByRole('dialog'));
    await user.click(dialog.getByRole('radio', { name: 'Later…' }));
    await user.click(dialog.getByRole('button', { name: 'Plan' }));
    expect(dialog.getAllByRole('alert')).toHaveLength(2);

    await user.click(dialog.getByRole('radio', { name: 'Now' }));
    await user.type(dialog.getByLabelText('Reason'), 'Move{Enter}');
    expect(api.planMaintenance.mock.calls).toEqual([
      [{ until: at(HOUR), reason: 'Move', entities: [dashboard.entityRef] }],
    ]);
  });

  it('is listed, and can be ended by those who may', async () => {
    const other = { ...planned, id: '8', reason: 'Theirs', canEnd: false };
    const { api, user } = await renderScreen(<Page />, {
      search: '?tab=incidents',
      answers: { listMaintenance: { items: [planned, other], pageInfo: {} } },
    });
    const list = within(screen.getByRole('list', { name: 'Maintenance' }));
    await user.click(list.getByRole('button'));
    await user.click(screen.getByRole('button', { name: 'End now' }));
    expect(api.endMaintenance).toHaveBeenCalledWith('7');
  });
});
