import { mockCredentials } from '@backstage/backend-test-utils';

export const ARTIFACTS = '/projects/shop/artifacts';

/** Starts a portal with the dbt project `shop`. */
export async function startDbtPortal(portal, config = {}, others = {}) {
  const shop = {
    type: 'dbt',
    owner: 'group:default/finance',
    schedule: { every: '24h' },
    ...config,
  };
  const replica = await portal.start({ projects: { shop }, ...others });
  const service = replica.api.with(mockCredentials.service.header());
  const verdicts = async () => {
    const { items } = await replica.api.ok('get', '/dashboards');
    return Object.fromEntries(items.map(each => [each.name, each.verdict]));
  };
  return {
    replica,
    service,
    verdicts,
    read: (name, rest = '') =>
      replica.api.ok('get', `/dashboards/resource/shop/${name}${rest}`),
    /** The verdicts that are not Up to date. */
    troubles: async () =>
      Object.fromEntries(
        Object.entries(await verdicts()).filter(
          ([, verdict]) => !['up_to_date', 'not_scheduled'].includes(verdict),
        ),
      ),
    /** Posts files, lets the catalog and the alerts follow, and resolves to each file's outcome. */
    async post(...files) {
      const outcomes = [];
      for (const file of files) {
        outcomes.push((await service.ok('post', ARTIFACTS, file)).outcome);
      }
      await replica.discover();
      await replica.settle();
      return outcomes;
    },
  };
}
