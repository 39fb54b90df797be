import { column, Table, type RecordOf } from '../../platform/database/Table';

/** A user who has asked to hear of the incidents that affect a dashboard. */
export const followsTable = new Table('follows', {
  dashboardId: column.number,
  userRef: column.text,
  /** The user's own ref and those of their groups, as of their last visit. */
  ownershipRefs: column.json<string[]>(),
  /** When the permission policy was last asked, it hid the dashboard from them. */
  hidden: column.flag,
});

export type Follow = RecordOf<typeof followsTable>;

/** An incident's part in a thread to an owner or a follower. */
export const downstreamMembersTable = new Table('downstream_members', {
  threadId: column.number,
  incidentId: column.number,
  /** Those of the recipient's dashboards that the incident affects. */
  dashboardIds: column.json<number[]>(),
  ended: column.flag,
});

export type DownstreamMember = RecordOf<typeof downstreamMembersTable>;

export const findDownstreamMembers = downstreamMembersTable.find;
