import type {
  DiscoveredItem,
  Listing,
  TableName,
} from 'backstage-plugin-data-refresh-node';
import {
  readDatasources,
  readWorkbooks,
  type Content,
  type Data,
} from './metadata';
import { switchedOffSchema } from './schedule';
import type { TableauTarget } from './schemas';
import type { SiteClient } from './signIn';

/** A workbook or a published data source, with the data that it holds. */
interface Found {
  kind: 'datasource' | 'workbook';
  content: Content;
  /** The data sources that query for themselves. */
  own: Data[];
  /** The ids of the published data sources that it reads. */
  published: string[];
  partial: boolean;
}

/** A file, or a table whose name the token may not see, is undefined. */
function toTable({
  name,
  schema,
  database,
}: Data['upstreamTables'][number]): TableName | undefined {
  if (!name || !database?.hostName) {
    return undefined;
  }
  const { connectionType: kind, hostName: host, port } = database;
  // Tableau gives -1 for a port that it does not know.
  const connection = { kind, host, port: port && port > 0 ? port : undefined };
  return kind === 'mysql'
    ? { connection, schema: database.name, name }
    : { connection, database: database.name, schema, name };
}

function whyUnknown(
  { own, published, partial }: Found,
  listed: Set<string>,
): string | undefined {
  if (partial || !published.every(id => listed.has(id))) {
    return 'Tableau gave only a part of what it reads.';
  }
  if (own.some(data => data.containsUnsupportedCustomSql)) {
    return 'It has custom SQL whose tables Tableau cannot identify.';
  }
  const isTold = ({ upstreamTables }: Data): boolean =>
    upstreamTables.length > 0 && upstreamTables.every(toTable);
  return own.every(isTold)
    ? undefined
    : 'It reads a file, or a table that Tableau does not name.';
}

function toItem(
  site: SiteClient,
  { kind, content, own, published }: Found,
): DiscoveredItem<TableauTarget> {
  const { luid, name = luid, owner, projectName, vizportalUrlId } = content;
  const isWorkbook = kind === 'workbook';
  const target = isWorkbook ? { workbook: luid } : { datasource: luid };
  const page = vizportalUrlId && site.pageOf([`${kind}s`, vizportalUrlId]);
  return {
    id: luid,
    name: isWorkbook ? name : `${name} data source`,
    type: isWorkbook ? 'dashboard' : 'table',
    title: name,
    description: content.description,
    tags: [projectName ?? [], content.tags.map(tag => tag.name).sort()].flat(),
    owners: [owner?.username ?? [], owner?.email ?? []].flat(),
    links: page ? [{ url: page, title: 'Open in Tableau' }] : [],
    refresh: own.some(data => data.hasExtracts)
      ? { kind: 'watched', target }
      : { kind: 'live' },
    reads: [...new Set(published)].sort(),
    readsTables: own.flatMap(({ upstreamTables }) =>
      upstreamTables.flatMap(table => toTable(table) ?? []),
    ),
  };
}

const publishedIn = (data: Data[]): string[] =>
  data.flatMap(each => each.upstreamDatasources.map(({ luid }) => luid));

/** The site's workbooks and published data sources, from the Metadata API. */
export async function discover(
  site: SiteClient,
): Promise<Listing<TableauTarget>> {
  const datasources = await readDatasources(site);
  const workbooks = await readWorkbooks(site);
  const tasks = await site.send(['tasks', 'extractRefreshes']);
  const switchedOff = tasks.json(switchedOffSchema);

  const found = [
    ...datasources.flatMap(({ nodes, partial }) =>
      nodes.map((content): Found => ({
        kind: 'datasource',
        content,
        own: [content],
        published: publishedIn([content]),
        partial,
      })),
    ),
    ...workbooks.flatMap(({ nodes, partial }) =>
      nodes.map((content): Found => ({
        kind: 'workbook',
        content,
        // One that stands for a published data source repeats its extract and its tables.
        own: content.embeddedDatasources.filter(
          data => data.upstreamDatasources.length === 0,
        ),
        published: publishedIn(content.embeddedDatasources),
        partial,
      })),
    ),
  ];
  const listed = new Set(found.map(({ content }) => content.luid));
  return {
    items: found.map(each => ({
      ...toItem(site, each),
      switchedOff: switchedOff.has(each.content.luid),
      unknownReads: whyUnknown(each, listed),
    })),
    complete: ![...datasources, ...workbooks].some(page => page.partial),
  };
}
