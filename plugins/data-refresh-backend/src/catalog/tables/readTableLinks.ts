import type { Dataset } from 'backstage-plugin-data-refresh-common/internal';
import type { DiscoveredItem } from 'backstage-plugin-data-refresh-node';
import { compact, map, pull, uniq } from 'lodash';
import type { SourceContext } from '../../refresh/SourceContext';
import {
  findDashboards,
  itemKeyOf,
  type ItemKey,
} from '../../verdict/dashboards/DashboardRecord';
import { joinTables, type FindSchemas, type Joined } from './joinTables';
import { findReportedTables } from './reportedTables';
import { Servers } from './Servers';

/** Where the sync learns of tables. No catalog file can say that it writes one. */
export interface TableFacts {
  /** What the projects have listed, with no `entityHash` for what is left out. */
  findItems(): Promise<
    (ItemKey & {
      item: DiscoveredItem;
      entityHash: string | null;
      neverOn: boolean;
    })[]
  >;
  findSchemas: FindSchemas;
}

/** The queries of a dashboard that the portal runs. */
export interface Queries {
  source: string;
  datasets: Dataset[];
  owner: string | null;
}

/** Joins discovered things, OpenLineage jobs and declared datasets by their tables. All are keyed by ref. */
export async function readTableLinks(
  { db, clock, sources }: SourceContext,
  { findItems, findSchemas }: TableFacts,
  declared: ReadonlyMap<string, Queries>,
): Promise<Map<string, Joined>> {
  const items = new Map(
    (await findItems()).map(each => [itemKeyOf(each), each]),
  );
  const rows = await findDashboards(
    db,
    { project: uniq(map([...items.values()], 'project')), setAside: false },
    'entityRef',
    'project',
    'itemId',
    'projectOwner',
  );
  const watched = new Map(
    rows
      .map(row => [itemKeyOf(row), row] as const)
      .filter(([key]) => items.get(key)?.entityHash),
  );

  const uses = await findReportedTables(db, clock());
  /** The keys of the items that each one's own tool says that it reads. */
  const reads = new Map<string, string[]>();
  for (const [key, { entityRef, projectOwner: owner }] of watched) {
    const { project, item, neverOn } = items.get(key)!;
    uses.set(entityRef, { ...item, owner, isRetired: neverOn });
    reads.set(
      entityRef,
      (item.reads ?? []).map(itemId => itemKeyOf({ project, itemId })),
    );
  }

  // Parsing is spared where no table is known.
  const servers = new Servers(sources);
  const known = new Set(
    [...uses.values()]
      .flatMap(use => compact([use.table, ...(use.writesTables ?? [])]))
      .flatMap(table => servers.serverOf(table)?.id ?? []),
  );
  for (const [ref, { source, datasets, owner }] of declared) {
    if (known.has(servers.serverOf({ source })?.id ?? '')) {
      uses.set(ref, {
        owner,
        queries: datasets.map(({ sql }) => ({ source, sql })),
      });
    }
  }

  const joined = await joinTables(sources, uses, findSchemas);
  for (const [ref, keys] of reads) {
    const own = joined.get(ref)!;
    for (const key of keys) {
      const upstream = watched.get(key);
      if (upstream) {
        pull(own.runners ?? [], upstream.entityRef);
      } else {
        own.tables.push(items.get(key)?.item.name ?? key);
      }
    }
  }
  return joined;
}
