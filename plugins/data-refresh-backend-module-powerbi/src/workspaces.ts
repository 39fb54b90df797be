import type { DiscoveredItem } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import type { PowerBiTarget } from './schemas';

type Item = DiscoveredItem<PowerBiTarget>;

const listOf = <T>(entry: z.ZodType<T>): z.ZodType<T[]> =>
  z.object({ value: z.array(entry) }).transform(({ value }) => value);

const workspaceSchema = z.object({ id: z.string(), name: z.string() });
const contentSchema = workspaceSchema.extend({
  description: z.string().nullish(),
  webUrl: z.string().nullish(),
});
const datasetSchema = contentSchema.extend({
  configuredBy: z.string().nullish(),
  isRefreshable: z.boolean().default(true),
});
const reportSchema = contentSchema.extend({
  datasetId: z.string().nullish(),
  appId: z.string().nullish(),
});

export const workspacesSchema = listOf(workspaceSchema);
export const datasetsSchema = listOf(datasetSchema);
export const reportsSchema = listOf(reportSchema);

export type Workspace = z.infer<typeof workspaceSchema>;
export type Report = z.infer<typeof reportSchema>;

function describe(
  workspace: Workspace,
  { id, name, description, webUrl }: z.infer<typeof contentSchema>,
): Omit<Item, 'type' | 'refresh'> {
  return {
    id,
    name,
    title: name,
    description: description ?? undefined,
    tags: [workspace.name],
    links: webUrl ? [{ url: webUrl, title: 'Open in Power BI' }] : [],
  };
}

export function datasetItem(
  workspace: Workspace,
  dataset: z.infer<typeof datasetSchema>,
): Item {
  const target = { workspace: workspace.id, dataset: dataset.id };
  return {
    ...describe(workspace, dataset),
    // A report usually has its dataset's name, and is what people look for.
    name: `${dataset.name} dataset`,
    type: 'table',
    owners: dataset.configuredBy ? [dataset.configuredBy] : [],
    refresh: dataset.isRefreshable
      ? { kind: 'watched', target }
      : { kind: 'live' },
    unknownReads: 'Power BI does not say which tables a dataset reads.',
  };
}

/** `dataset` is undefined if the report has none, or it is in a workspace that cannot be read. */
export function reportItem(
  workspace: Workspace,
  report: Report,
  dataset: Item | undefined,
): Item {
  return {
    ...describe(workspace, report),
    type: 'dashboard',
    refresh: { kind: 'live' },
    ...(dataset
      ? { reads: [dataset.id], owners: dataset.owners }
      : { unknownReads: 'Power BI does not show a dataset for this report.' }),
  };
}
