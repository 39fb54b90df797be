import { NotAllowedError, NotFoundError } from '@backstage/errors';
import type { Abilities } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { canSee, type Caller } from '../access/Caller';
import { parseId } from '../reads/cursor';
import {
  fetchListed,
  getListed,
  selectListed,
  type Listed,
} from '../reads/Listed';
import { getRuns, type RunRecord } from '../runs/RunRecord';

type Need = 'see' | keyof Abilities;

const REFUSALS: Record<keyof Abilities, string> = {
  readData:
    'Reading its data takes the role of reader, operator or owner, and the permission data-refresh.data.read.',
  run: 'Starting or cancelling its runs takes the role of operator or owner, and the permission data-refresh.run.',
};

/** A hidden dashboard gets the very answer that a missing one does. */
async function authorize(
  caller: Caller,
  listed: Listed | undefined,
  need: Need,
  notFound: string,
): Promise<Listed> {
  if (!listed) {
    throw new NotFoundError(notFound);
  }
  const visible = canSee(caller, listed.dashboard.entityRef);
  const allowed =
    need === 'see'
      ? visible
      : (await caller.abilitiesOn([listed.dashboard]))[0][need];

  // A token restricted to one permission can use it without browsing.
  if (allowed && (visible || caller.kind === 'service')) {
    return listed;
  }
  throw visible && need !== 'see'
    ? new NotAllowedError(
        `Not allowed on ${listed.dashboard.entityRef}. ${REFUSALS[need]}`,
      )
    : new NotFoundError(notFound);
}

export async function requireDashboard(
  db: Knex,
  caller: Caller,
  entityRef: string,
  need: Need,
): Promise<Listed> {
  const [listed] = await fetchListed(selectListed(db, [entityRef]));
  return authorize(caller, listed, need, `There is no dashboard ${entityRef}.`);
}

export async function requireRun(
  db: Knex,
  caller: Caller,
  id: string,
  need: Need,
): Promise<RunRecord> {
  const [run] = await getRuns(db, [parseId(id) ?? null]);
  const [listed] = run ? await getListed(db, [run.dashboardId]) : [];
  await authorize(caller, listed, need, `There is no run ${id}.`);
  return run;
}
