import { randomUUID } from 'node:crypto';
import { OWNER } from 'backstage-plugin-data-refresh-common/internal';
import { findItems } from '../../discovery/records';
import { goneAt, isGone } from '../../verdict/dashboards/absence';
import { findDashboards } from '../../verdict/dashboards/DashboardRecord';
import { expandRoutes } from '../routing/expandRoutes';
import {
  CLAIM_CHANGED,
  claimChangeDraft,
  removalDraft,
  UNMONITORED,
  type Subject,
} from './messages';
import { reviewsTable, type LastReview } from './records';
import type { Review } from './reviewDashboard';
import { saveIncident } from './saveIncident';
import { newIncident } from './step';

/** A dashboard that leaves the catalog must not pass for one that has recovered. */
async function announceRemoval(
  review: Review,
  subject: Subject,
): Promise<void> {
  const { locked, threads, dashboard } = review;
  const { context, now } = locked;
  const open = review.incidents.filter(incident => incident.closedAt === null);
  const own = open.find(incident => incident.check === null);
  const owners = expandRoutes(context, [OWNER], dashboard);

  for (const before of [own, ...open.filter(incident => incident !== own)]) {
    const state = before ?? {
      ...newIncident(null, randomUUID(), now, now),
      causes: [UNMONITORED],
    };
    const incident = await saveIncident(locked, dashboard, before, {
      ...state,
      closedAt: now,
      ending: UNMONITORED,
    });
    await threads.close(
      incident,
      removalDraft(subject, incident),
      before === own ? owners : [],
    );
  }
}

/** Models and DAGs leave their projects every day, so their removal is announced only during an incident. */
async function isRoutine({
  locked,
  dashboard,
  incidents,
}: Review): Promise<boolean> {
  const { project, itemId, claimed } = dashboard;
  if (
    project === null ||
    claimed ||
    incidents.some(each => each.closedAt === null)
  ) {
    return false;
  }
  const [item] = await findItems(
    locked.tx,
    { project, itemId: itemId! },
    'entityHash',
  );
  return (
    !item?.entityHash ||
    !Object.hasOwn(locked.context.settings.projects, project)
  );
}

/** Whether its entity is still monitored, with another history, because it has begun or ceased to be a claim. */
async function hasChangedClaim({
  locked,
  dashboard,
}: Review): Promise<boolean> {
  const { entityRef, setAside, claimed, location, owner } = dashboard;
  const [holder] = setAside
    ? await findDashboards(locked.tx, { entityRef, setAside: false })
    : [];
  return (
    !!holder &&
    (claimed || holder.claimed) &&
    (holder.location === location || holder.owner === owner)
  );
}

async function closeForClaim(
  { locked, threads, dashboard, incidents }: Review,
  subject: Subject,
): Promise<void> {
  for (const before of incidents.filter(each => each.closedAt === null)) {
    const incident = await saveIncident(locked, dashboard, before, {
      ...before,
      closedAt: locked.now,
      ending: CLAIM_CHANGED,
    });
    await threads.close(incident, claimChangeDraft(subject, incident));
  }
}

/** Leaves the incidents of a missing dashboard as they are, until it counts as gone. */
export async function reviewRemoval(
  review: Review,
  subject: Subject,
): Promise<LastReview> {
  const { locked, dashboard, status, last } = review;
  const { dashboardId } = status;
  if (await hasChangedClaim(review)) {
    await closeForClaim(review, subject);
  } else if (!isGone(status, locked.now)) {
    const facts = { reviewOnChange: true, reviewAt: goneAt(status) };
    locked.record(dashboardId, { type: 'reviewed', facts });
    return last;
  } else if (
    !last.removalAnnounced &&
    !dashboard.purged &&
    !(await isRoutine(review))
  ) {
    await announceRemoval(review, subject);
  }
  const facts = { openIncidents: 0, reviewOnChange: true, reviewAt: null };
  locked.record(dashboardId, { type: 'reviewed', facts });
  return reviewsTable.create({
    dashboardId,
    unflagged: true,
    removalAnnounced: true,
  });
}
