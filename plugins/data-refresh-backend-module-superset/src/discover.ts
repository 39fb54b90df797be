import {
  ifRefused,
  toolUrl,
  type DiscoveredItem,
  type Listing,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { readDatasets, type DatasetReads } from './datasets';
import type { SupersetSettings } from './schemas';
import { idOf, type SupersetApi } from './SupersetApi';

/** The type of a tag that a person gave. Superset makes the others, such as `owner:1`. */
const CUSTOM_TAG = 1;
const NOT_SHOWN = 'Superset does not show all of its datasets.';

const dashboardSchema = z.object({
  id: z.int(),
  dashboard_title: z.string().nullable(),
  published: z.boolean().nullable(),
  owners: z.array(
    z.object({
      id: z.int(),
      first_name: z.string(),
      last_name: z.string(),
      email: z.string().nullish(),
    }),
  ),
  tags: z.array(z.object({ name: z.string(), type: z.unknown() })).default([]),
});

type Dashboard = z.infer<typeof dashboardSchema>;

function toItem(
  url: string,
  { id, dashboard_title: title, owners, tags }: Dashboard,
  datasets: DatasetReads[],
): DiscoveredItem<never> {
  const parts = datasets.filter(each => typeof each !== 'string');
  const page = toolUrl(url, ['superset', 'dashboard', String(id)]);
  return {
    id: idOf('dashboard', id),
    name: title || `dashboard-${id}`,
    type: 'dashboard',
    title: title || undefined,
    tags: tags
      .filter(({ type }) => type === CUSTOM_TAG)
      .map(({ name }) => name)
      .sort(),
    owners: owners
      .sort((a, b) => a.id - b.id)
      .flatMap(each => [
        each.email ?? [],
        `${each.first_name} ${each.last_name}`,
      ])
      .flat(),
    links: [{ url: `${page}/`, title: 'Open in Superset' }],
    refresh: { kind: 'live' },
    readsTables: parts.flatMap(part => part.readsTables ?? []),
    queries: parts.flatMap(part => part.queries ?? []),
    unknownReads: datasets.find(each => typeof each === 'string'),
    parts,
  };
}

/** The published dashboards, with the tables and queries behind their charts. */
export async function discover(
  api: SupersetApi,
  settings: SupersetSettings,
): Promise<Listing<never>> {
  const dashboards = await api.list('dashboard', dashboardSchema);
  const datasets = await readDatasets(api, settings);
  const items = [];
  for (const dashboard of dashboards.entries.filter(each => each.published)) {
    // The list of charts would take fewer requests, but silently lacks those that the user may not see.
    const used = await api
      .get(
        ['dashboard', dashboard.id, 'datasets'],
        z.array(z.object({ id: z.int() })),
      )
      .catch(ifRefused(undefined));
    const reads = used
      ?.sort((a, b) => a.id - b.id)
      .map(({ id }) => datasets.get(id) ?? NOT_SHOWN);
    items.push(toItem(settings.url, dashboard, reads ?? [NOT_SHOWN]));
  }
  return { items, complete: dashboards.whole };
}
