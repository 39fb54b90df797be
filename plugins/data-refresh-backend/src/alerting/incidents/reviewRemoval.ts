import { randomUUID } from 'node:crypto';
import { OWNER } from 'backstage-plugin-data-refresh-common';
import { goneAt, isGone } from '../../verdict/dashboards/absence';
import { expandRoutes } from '../routing/expandRoutes';
import { removalDraft, UNMONITORED, type Subject } from './messages';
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

/** Leaves the incidents of a missing dashboard as they are, until it counts as gone. */
export async function reviewRemoval(
  review: Review,
  subject: Subject,
): Promise<LastReview> {
  const { locked, dashboard, status, last } = review;
  const { dashboardId } = status;
  if (!isGone(status, locked.now)) {
    const facts = { reviewOnChange: true, reviewAt: goneAt(status) };
    locked.record(dashboardId, { type: 'reviewed', facts });
    return last;
  }
  // Models and DAGs are deleted every day, so that is news only during an incident.
  const isRoutine =
    dashboard.project !== null &&
    !dashboard.claimed &&
    review.incidents.every(incident => incident.closedAt !== null);
  if (!last.removalAnnounced && !dashboard.purged && !isRoutine) {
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
