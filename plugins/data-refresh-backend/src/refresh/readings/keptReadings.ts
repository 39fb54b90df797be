import type { Knex } from 'knex';
import { column, Table } from '../../platform/database/Table';
import type { Engine, RefreshRequest } from '../../query/engine/Engine';
import {
  loadReadings,
  saveReadings,
  type Reading,
} from '../../query/sources/files/readings';

const readingsTable = new Table('readings', {
  source: column.text,
  columnKey: column.text,
  reading: column.oneOf<Reading>(),
});

type Job = Pick<RefreshRequest, 'source' | 'directory'>;

function readsFiles({ source }: Job): boolean {
  return source.type.type === 'files';
}

/**
 * Gives every query of a `files` source the readings that good runs proved. A
 * reading that a file contradicts is forgotten at once, however that job ends.
 */
export function withKeptReadings(engine: Engine, db: Knex): Engine {
  return {
    export: request => engine.export(request),
    compare: request => engine.compare(request),
    close: () => engine.close(),
    async refresh(request) {
      if (!readsFiles(request)) {
        return engine.refresh(request);
      }
      const { directory } = request;
      const source = request.source.name;
      const kept = await readingsTable.find(db, { source });
      await saveReadings(
        directory,
        'kept',
        Object.fromEntries(kept.map(each => [each.columnKey, each.reading])),
      );
      const result = await engine.refresh(request);
      const proved = await loadReadings(directory, 'proved');
      for (const record of kept) {
        const { columnKey, reading } = record;
        if (columnKey in proved && proved[columnKey] !== reading) {
          await readingsTable.where(db, record).delete();
        }
      }
      return result;
    },
  };
}

/** Keeps the readings that a good job proved, before its folder is deleted. */
export async function keepReadings(db: Knex, job: Job): Promise<void> {
  if (!readsFiles(job)) {
    return;
  }
  const kept = await loadReadings(job.directory, 'kept');
  const proved = await loadReadings(job.directory, 'proved');
  const records = Object.entries(proved)
    // Two runs must lock their rows in the same order.
    .sort(([a], [b]) => a.localeCompare(b))
    .flatMap(([columnKey, reading]) =>
      reading && reading !== kept[columnKey]
        ? [{ source: job.source.name, columnKey, reading }]
        : [],
    );
  await readingsTable.upsert(db, records, 'source', 'columnKey');
}
