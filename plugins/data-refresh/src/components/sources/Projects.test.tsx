import { screen, within } from '@testing-library/react';
import { at } from '../../__testUtils__/fixtures';
import { renderScreen } from '../../__testUtils__/renderScreen';
import { HOUR } from '../../format/time';
import { Page } from '../Page';

const pageOf = (...items) => ({ items, pageInfo: {} });
const shop = {
  name: 'shop',
  type: 'dbt',
  owner: 'group:default/data',
  source: 'warehouse',
  counts: { dashboard: 1, table: 12, job: 0 },
  pending: 3,
  listedAt: at(-HOUR),
  problem: null,
};
const bi = {
  ...shop,
  name: 'bi',
  type: 'superset',
  listedAt: null,
  problem: 'The login was refused.',
};
const key = {
  id: 'k1',
  hint: 'wxyz',
  createdBy: 'ops',
  createdAt: at(0),
  lastUsedAt: null,
};

const open = (admin, world = {}) =>
  renderScreen(<Page />, {
    search: '?tab=sources',
    summary: { admin },
    answers: {
      listProjects: pageOf(shop, bi),
      listProjectKeys: pageOf(key),
      createProjectKey: { ...key, key: 'secret', url: 'https://example.com/a' },
      listSources: pageOf(),
      listRunners: pageOf(),
      listPlans: pageOf(),
    },
    ...world,
  });

describe('the projects', () => {
  it('show an admin what was found, when, and what is wrong', async () => {
    await open(true);
    const [, first, second] = within(
      await screen.findByRole('grid', { name: 'Projects' }),
    ).getAllByRole('row');
    expect(first).toHaveTextContent(
      /dbt · warehouse · data.*1 dashboard12 tables3 more waiting.*1h ago.*Keys/,
    );
    expect(within(first).getByText('12 tables')).toHaveAttribute(
      'href',
      '/data-refresh?type=table&project=shop',
    );
    expect(second).toHaveTextContent(/NeverThe login was refused.$/);
  });

  it('are not asked for by anyone else', async () => {
    const { api } = await open(false);
    expect(api.listProjects).not.toHaveBeenCalled();
  });

  it('get their first key before anything is listed, and lose it', async () => {
    const { api, user } = await open(true, { dashboards: [] });
    await user.click(await screen.findByLabelText('Keys of shop'));
    await user.click(screen.getByText('New project key'));
    expect(await screen.findByRole('dialog')).toHaveTextContent(
      /Bearer secret.*'https:\/\/example.com\/a'/,
    );
    await user.click(screen.getByText('Done'));
    expect(document.body).not.toHaveTextContent('secret');

    await user.click(screen.getByText('Revoke'));
    await user.click(within(screen.getByRole('dialog')).getByText('Revoke'));
    expect(api.revokeProjectKey).toHaveBeenCalledWith('shop', 'k1');
  });
});
