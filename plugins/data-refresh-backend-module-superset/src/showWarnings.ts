import { ifRefused, ToolError } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { idOf, type Resource, type SupersetApi } from './SupersetApi';
import { cssWithWarning, extraWithWarning } from './warningFields';

/** By the id of each dashboard that was found without a warning, when it had last changed. */
export type Unmarked = Map<number, string>;

const FIELDS = {
  dashboard: { field: 'css', withWarning: cssWithWarning },
  dataset: { field: 'extra', withWarning: extraWithWarning },
};

const dashboardSchema = z.object({ id: z.int(), changed_on_utc: z.string() });
const datasetSchema = z.object({ id: z.int(), extra: z.string().nullable() });

/** Reads the field just before it writes, since Superset has no conditional write. */
async function putRight(
  api: SupersetApi,
  resource: Resource,
  id: number,
  warning: string | undefined,
): Promise<void> {
  const { field, withWarning } = FIELDS[resource];
  const value = await api.getField(resource, id, field);
  const next = withWarning(value, warning);
  if (next !== value) {
    await api.setField(resource, id, field, next);
  }
}

/** Goes through every dashboard and dataset, so that a copy or a draft keeps no warning either. */
export async function showWarnings(
  api: SupersetApi,
  warnings: ReadonlyMap<string, string>,
  unmarked: Unmarked,
): Promise<void> {
  let refusals = 0;
  const attempt = async (resource: Resource, id: number): Promise<boolean> => {
    const done = await putRight(
      api,
      resource,
      id,
      warnings.get(idOf(resource, id)),
    ).then(() => true, ifRefused(false));
    refusals += done ? 0 : 1;
    return done;
  };

  // The list of dashboards does not hold their CSS.
  const dashboards = await api.list('dashboard', dashboardSchema);
  for (const { id, changed_on_utc: changedOn } of dashboards.entries) {
    if (warnings.has(idOf('dashboard', id))) {
      unmarked.delete(id);
      await attempt('dashboard', id);
    } else if (
      unmarked.get(id) !== changedOn &&
      (await attempt('dashboard', id))
    ) {
      unmarked.set(id, changedOn);
    }
  }
  const datasets = await api.list('dataset', datasetSchema);
  for (const { id, extra } of datasets.entries) {
    if (
      warnings.has(idOf('dataset', id)) ||
      extraWithWarning(extra, undefined) !== extra
    ) {
      await attempt('dataset', id);
    }
  }

  if (refusals > 0) {
    throw new ToolError(
      'refused',
      `The warning could not be updated on ${refusals} of Superset's dashboards and datasets. The user must be an Admin, or their owner`,
    );
  }
}
