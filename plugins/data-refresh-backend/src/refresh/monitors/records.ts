import type { Knex } from 'knex';
import { groupBy, map } from 'lodash';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import type { Origin } from '../../query/sources/Source';
import type { Memory, Sample } from './Learned';

/** What a set of monitors watches. */
export interface MonitorSubject {
  dataset?: string;
  table?: string;
}

export function subjectKey({ dataset, table }: MonitorSubject): string {
  return dataset === undefined ? `table:${table}` : `dataset:${dataset}`;
}

const memoriesTable = new Table('monitor_memories', {
  dashboardId: column.number,
  subject: column.text,
  /** The catalog file and the sources that the measured values came from. */
  location: column.text,
  origins: column.json<Origin[]>(),
  /** Counts the changes, to tell whether there was one during a run. */
  revision: column.number,
  memory: column.json<Memory>(),
});

const samplesTable = new Table('monitor_samples', {
  dashboardId: column.number,
  subject: column.text,
  per: column.oneOf<Sample['per']>(),
  at: column.number,
  content: column.json<Omit<Sample, 'per' | 'at'>>(),
});

/** All that is stored of one subject. */
export type StoredLearning = RecordOf<typeof memoriesTable> & {
  samples: Sample[];
};

type Key = Pick<StoredLearning, 'dashboardId' | 'subject'>;

export function keyOf({ dashboardId, subject }: Key): string {
  return `${dashboardId} ${subject}`;
}

/** What has been learned of each subject of some dashboards, or of one subject. */
export async function getLearned(
  db: Knex,
  dashboardId: number[],
  subject?: string,
): Promise<StoredLearning[]> {
  const filter = { dashboardId, ...(subject && { subject }) };
  const memories = await memoriesTable.find(db, filter);
  if (memories.length === 0) {
    return [];
  }
  const samples = groupBy(
    await samplesTable.read(samplesTable.where(db, filter).orderBy('at')),
    keyOf,
  );
  return memories.map(memory => ({
    ...memory,
    samples: (samples[keyOf(memory)] ?? []).map(({ per, at, content }) => ({
      per,
      at,
      ...content,
    })),
  }));
}

/** Which subjects of some dashboards are known, without what is known of them. */
export function findMemories(
  db: Knex,
  dashboardId: number[],
): Promise<Omit<StoredLearning, 'memory' | 'samples'>[]> {
  return memoriesTable.find(
    db,
    { dashboardId },
    'dashboardId',
    'subject',
    'location',
    'origins',
    'revision',
  );
}

/** Writes only the samples that have changed. The dashboards' statuses must be locked. */
export async function saveLearned(
  tx: Knex.Transaction,
  changes: { before: Sample[]; after: StoredLearning }[],
): Promise<void> {
  const written: RecordOf<typeof samplesTable>[] = [];
  const placeOf = ({ per, at }: Sample): string => `${per} ${at}`;
  for (const { before, after } of changes) {
    const { dashboardId, subject, samples } = after;
    const kept = new Set(samples.map(placeOf));
    const gone = before.filter(sample => !kept.has(placeOf(sample)));
    for (const [per, own] of Map.groupBy(gone, sample => sample.per)) {
      await samplesTable
        .where(tx, { dashboardId, subject, per, at: map(own, 'at') })
        .delete();
    }
    const unchanged = new Set(before);
    written.push(
      ...samples
        .filter(sample => !unchanged.has(sample))
        .map(({ per, at, ...content }) => ({
          dashboardId,
          subject,
          per,
          at,
          content,
        })),
    );
  }
  await samplesTable.upsert(tx, written, 'dashboardId', 'subject', 'per', 'at');
  await memoriesTable.upsert(
    tx,
    changes.map(({ after: { samples: _, revision, ...memory } }) => ({
      ...memory,
      revision: revision + 1,
    })),
    'dashboardId',
    'subject',
  );
}

/** Deletes what has been learned of a subject. */
export async function forgetLearned(
  tx: Knex.Transaction,
  filter: Key,
): Promise<void> {
  await samplesTable.where(tx, filter).delete();
  await memoriesTable.where(tx, filter).delete();
}
