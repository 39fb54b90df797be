import { ToolError } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import type { SiteClient } from './signIn';

/** Small, since a reply is cut off at 20,000 nodes. */
const PAGE_SIZE = 50;
const MAX_PAGES = 400;

const CONTENT = `luid name description projectName vizportalUrlId
  owner { username email } tags { name }`;
const DATA = `hasExtracts containsUnsupportedCustomSql
  upstreamDatasources { luid }
  upstreamTables {
    name schema
    database { name connectionType ... on DatabaseServer { hostName port } }
  }`;

const text = z
  .string()
  .nullish()
  .transform(value => value || undefined);

const contentSchema = z.object({
  luid: z.string(),
  name: text,
  description: text,
  projectName: text,
  vizportalUrlId: text,
  owner: z.object({ username: text, email: text }).nullish(),
  tags: z.array(z.object({ name: z.string() })),
});

/** What a published data source has in common with one that is part of a workbook. */
const dataSchema = z.object({
  hasExtracts: z.boolean().nullish(),
  containsUnsupportedCustomSql: z.boolean().nullish(),
  upstreamDatasources: z.array(z.object({ luid: z.string() })),
  upstreamTables: z.array(
    z.object({
      name: text,
      schema: text,
      database: z
        .object({
          name: text,
          connectionType: text,
          hostName: text,
          port: z.int().nullish(),
        })
        .nullish(),
    }),
  ),
});

export type Content = z.infer<typeof contentSchema>;
export type Data = z.infer<typeof dataSchema>;

/** Some of a list. With `partial`, Tableau has warned that something is missing from it. */
export interface Page<T> {
  nodes: T[];
  partial: boolean;
}

const errorsSchema = z.object({ errors: z.array(z.unknown()).min(1) });

async function readPages<T>(
  site: SiteClient,
  list: string,
  fields: string,
  node: z.ZodType<T>,
): Promise<Page<T>[]> {
  const query = `query ($first: Int, $after: String) {
    list: ${list}(first: $first, after: $after) {
      nodes { ${fields} }
      pageInfo { hasNextPage endCursor }
    }
  }`;
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: text });
  const schema = z.object({
    data: z.object({ list: z.object({ nodes: z.array(node), pageInfo }) }),
  });
  const pages = [];
  for (let after; pages.length < MAX_PAGES;) {
    const reply = await site.askMetadata(query, { first: PAGE_SIZE, after });
    const { nodes, pageInfo: next } = reply.json(schema).data.list;
    pages.push({ nodes, partial: reply.tryJson(errorsSchema) !== undefined });
    if (!next.hasNextPage) {
      return pages;
    }
    after = next.endCursor;
  }
  throw new ToolError('malformed', "Tableau's list is too long to read");
}

export function readDatasources(
  site: SiteClient,
): Promise<Page<Content & Data>[]> {
  return readPages(
    site,
    'publishedDatasourcesConnection',
    `${CONTENT} ${DATA}`,
    contentSchema.extend(dataSchema.shape),
  );
}

export function readWorkbooks(
  site: SiteClient,
): Promise<Page<Content & { embeddedDatasources: Data[] }>[]> {
  return readPages(
    site,
    'workbooksConnection',
    `${CONTENT} embeddedDatasources { ${DATA} }`,
    contentSchema.extend({ embeddedDatasources: z.array(dataSchema) }),
  );
}
