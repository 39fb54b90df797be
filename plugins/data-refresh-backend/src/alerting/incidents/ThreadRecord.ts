import { Table } from '../../platform/database/Table';

/** The messages to one route about one incident, or about several at once. */
export interface ThreadRecord {
  id: number;
  route: string;
  key: string;
  /**
   * `outage` is shared by those that cannot connect to `source`. `digest` and
   * `removals` are shared by those that came too fast to be told one by one.
   */
  topic: 'single' | 'outage' | 'digest' | 'removals';
  source: string | null;
  openedAt: number;
  joinableUntil: number | null;
  toldAt: number;
  closedAt: number | null;
}

export const threadsTable = new Table<ThreadRecord>({
  id: 'number',
  route: 'text',
  key: 'text',
  topic: 'text',
  source: 'text',
  openedAt: 'number',
  joinableUntil: 'number',
  toldAt: 'number',
  closedAt: 'number',
});

/** An incident's part in a thread. */
export interface Member {
  line: string;
  /** How it left, as a line of the closing message. */
  ending: string | null;
  recovered: boolean;
}

export const membersTable = new Table<Member>({
  line: 'text',
  ending: 'text',
  recovered: 'boolean',
});
