import type { Knex } from 'knex';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { CLOCK_TOLERANCE } from '../../verdict/status/futureTimes';
import type { Status } from '../../verdict/status/Status';
import type { Listing } from './Report';

/** Each row ends what was reported of its subject up to a time. */
const endingsTable = new Table('endings', {
  dashboardId: column.number,
  version: column.number,
  /** One part, one check, or a group of them. */
  subject: column.text,
  at: column.number,
  /** What the group's last listing has, each with the time of the last listing that lacked it. */
  kept: column.json<[string, number][]>(),
});

type Ending = RecordOf<typeof endingsTable>;

interface Row {
  at: number;
  kept: Map<string, number>;
}

/** What was reported of one part or check, and when. */
export interface Mention {
  type: 'part' | 'check';
  id: string;
  at: number;
  groups?: string[];
}

/**
 * What shows that a dashboard's parts and tests no longer count: listings
 * without them, and dismissals. It is stored so that a late or repeated report
 * brings nothing back.
 */
export class Endings {
  private readonly rows = new Map<string, Row>();
  private readonly changed = new Set<string>();

  private constructor(
    private readonly owner: Pick<Ending, 'dashboardId' | 'version'>,
  ) {}

  /** The endings of some dashboards, by their ids. */
  static async load(
    db: Knex,
    statuses: Status[],
    now: number,
  ): Promise<Map<number, Endings>> {
    const all = new Map(
      statuses.map(({ dashboardId, version }) => [
        dashboardId,
        new Endings({ dashboardId, version: version ?? 0 }),
      ]),
    );
    const stored = await endingsTable.find(db, {
      dashboardId: [...all.keys()],
    });
    for (const { dashboardId, version, subject, at, kept } of stored) {
      const endings = all.get(dashboardId)!;
      if (version !== endings.owner.version) {
        continue;
      }
      if (at <= now + CLOCK_TOLERANCE) {
        endings.rows.set(subject, { at, kept: new Map(kept) });
      } else {
        // The clock was ahead, and this must not end what is reported from now on.
        endings.set(subject, subject.startsWith('group:') ? 0 : now - 1);
      }
    }
    return all;
  }

  static async save(db: Knex, all: Endings[]): Promise<void> {
    const records = all.flatMap(({ owner, rows, changed }) =>
      [...changed].map(subject => {
        const { at, kept } = rows.get(subject)!;
        return { ...owner, subject, at, kept: [...kept] };
      }),
    );
    await endingsTable.upsert(db, records, 'dashboardId', 'version', 'subject');
  }

  /** Gives the same result for listings in any order. */
  addListing({ group, at, kept }: Listing): void {
    const subject = `group:${group}`;
    const before: Row = this.rows.get(subject) ?? { at: 0, kept: new Map() };
    const last = Math.max(before.at, at);
    const listed = new Set(kept);
    const lackedAt = (id: string): number =>
      Math.max(before.kept.get(id) ?? before.at, listed.has(id) ? 0 : at);
    const entries = [...before.kept.keys(), ...kept]
      .map(id => [id, lackedAt(id)] as const)
      .filter(([, time]) => time < last);
    this.set(subject, last, new Map(entries));
  }

  /** Ends this mention and all earlier ones. */
  end(mention: Mention): void {
    if (!this.isEnded(mention)) {
      this.set(`${mention.type}:${mention.id}`, mention.at);
    }
  }

  /** Does so if a later listing of one of its groups is without it. */
  endIfUnlisted(mention: Mention): void {
    const { id, at, groups = [] } = mention;
    const isUnlisted = groups.some(group => {
      const row = this.rows.get(`group:${group}`);
      return (
        row &&
        [id, ...groups].every(each => (row.kept.get(each) ?? row.at) > at)
      );
    });
    if (isUnlisted) {
      this.end(mention);
    }
  }

  isEnded({ type, id, at }: Mention): boolean {
    return at <= (this.rows.get(`${type}:${id}`)?.at ?? -Infinity);
  }

  private set(
    subject: string,
    at: number,
    kept: Row['kept'] = new Map(),
  ): void {
    this.rows.set(subject, { at, kept });
    this.changed.add(subject);
  }
}
