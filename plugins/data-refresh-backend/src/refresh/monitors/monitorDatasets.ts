import { readFileSync } from 'node:fs';
import { resolvePackagePath } from '@backstage/backend-plugin-api';
import type { Dataset } from 'backstage-plugin-data-refresh-common/internal';
import { memoize, once } from 'lodash';
import { hashOf } from '../../platform/hashOf';
import type { DatasetFile } from '../../query/engine/Engine';
import { originOf, type QueriedSource } from '../../query/sources/Source';
import type { Snapshot } from '../snapshots/Snapshot';
import type { SourceContext } from '../SourceContext';
import { judgeMonitors } from './judgeMonitors';
import type { Learned, Observation } from './Learned';
import type { MonitoredSubject } from './recordMonitors';
import { subjectKey, type StoredLearning } from './records';

const productVersion = once((): string => {
  const path = resolvePackagePath(
    'backstage-plugin-data-refresh-backend',
    'package.json',
  );
  return JSON.parse(readFileSync(path, 'utf8')).version;
});

/** Changes with whatever decides the types of a source's columns. A new password does not. */
export const readingOf = memoize(({ type, settings }: QueriedSource): string =>
  hashOf([
    productVersion(),
    type.type,
    type
      .secrets(settings)
      .reduce(
        (text, secret) => text.replaceAll(secret, ''),
        JSON.stringify(settings ?? null),
      ),
  ]),
);

/** What a run that was not monitored still shows: its columns, though not their kinds, and its size. */
function learnedFrom(
  { columns, rows, createdAt }: Snapshot,
  { query, zone }: Observation,
): Learned {
  return {
    samples: [],
    memory: {
      query,
      zone,
      columns: { reading: '', known: columns.map(({ name }) => ({ name })) },
      emptied: { since: createdAt, fewest: rows, last: rows },
      failed: {},
    },
  };
}

/** Judges the datasets that a run has read. */
export function monitorDatasets(
  { sources, clock }: SourceContext,
  run: {
    source: QueriedSource;
    location: string;
    datasets: Dataset[];
    files: DatasetFile[];
    learned: StoredLearning[];
    /** The served data, if the same queries gave it. */
    served: Snapshot[];
  },
): MonitoredSubject[] {
  const { source, location } = run;
  return run.files.map(({ name, columns, rows, fingerprint, measurement }) => {
    const { sql, mayBeEmpty } = run.datasets.find(each => each.name === name)!;
    const subject = { dataset: name };
    const seen: Observation = {
      now: clock(),
      zone: source.timezone,
      query: hashOf([source.name, sql]),
      reading: readingOf(source),
      columns,
      rows,
      fingerprint,
      measurement,
      mayBeEmpty,
    };
    const stored = run.learned.find(
      each => each.subject === subjectKey(subject),
    );
    const served = run.served.find(({ dataset }) => dataset === name);
    const before =
      stored ?? (served ? learnedFrom(served, seen) : { samples: [] });
    return {
      subject,
      origin: originOf(sources, source.name),
      location,
      seen,
      before,
      ...judgeMonitors(before, seen),
    };
  });
}
