import type { MonitorKind } from 'backstage-plugin-data-refresh-common/internal';
import { difference, isEmpty, mapValues, omit, pickBy, union } from 'lodash';
import type { Learned, Memory, Sample } from './Learned';
import { hasFailed } from './series';
import { NO_ROWS } from './shape';

/** The runs since a measure last passed, and every day on which it has failed. */
function failingSamples(key: string, samples: Sample[]): Sample[] {
  const passedAt =
    samples.findLast(
      each => each.per === 'run' && each.values.rows && !hasFailed(each, key),
    )?.at ?? -Infinity;
  return samples.filter(
    each => hasFailed(each, key) && (each.per === 'day' || each.at > passedAt),
  );
}

/** Learns a measure's failed values. Of a streak of runs, the last is remembered for good. */
function acceptValues(samples: Sample[], key: string): Sample[] {
  const failing = failingSamples(key, samples);
  const lastRun = failing.findLast(({ per }) => per === 'run');
  return samples.map(sample => {
    if (!failing.includes(sample)) {
      return sample;
    }
    const failed = pickBy(sample.failed, (_, each) => each !== key);
    return {
      ...sample,
      failed: isEmpty(failed) ? undefined : failed,
      ...((sample.per === 'day' || sample === lastRun) && {
        accepted: { ...sample.accepted, [key]: sample.values[key] ?? 0 },
      }),
    };
  });
}

function acceptInMemory(
  { memory, samples }: Required<Learned>,
  kind: MonitorKind,
  keys: string[],
): Partial<Memory> {
  const { columns, emptied, freshness, daily } = memory;
  switch (kind) {
    case 'columns':
      return {
        columns: columns && {
          reading: columns.reading,
          known: columns.known.filter(({ name }) => !keys.includes(name)),
        },
      };
    case 'emptied':
      return {
        emptied: emptied && {
          ...emptied,
          clears: emptied.clears || keys.includes(NO_ROWS),
          filled: emptied.filled && difference(emptied.filled, keys),
        },
      };
    case 'keys':
      return { keys: [] };
    case 'freshness':
      return {
        freshness: mapValues(freshness, (pause, key) =>
          pause && keys.includes(key) ? { ...pause, fate: 'accepted' } : pause,
        ) as Memory['freshness'],
      };
    default: {
      const rewritten = keys.filter(key =>
        samples.some(({ failed }) => typeof failed?.[key] === 'number'),
      );
      return {
        daily: daily && {
          ...daily,
          rewritten: union(daily.rewritten, rewritten),
        },
      };
    }
  }
}

/** What is known once an owner has said that a monitor's failure is normal. */
export function acceptFailure(
  learned: Required<Learned>,
  kind: MonitorKind,
): Required<Learned> {
  const { memory, samples } = learned;
  const keys = memory.failed[kind] ?? [];
  return {
    memory: {
      ...memory,
      ...acceptInMemory(learned, kind, keys),
      failed: omit(memory.failed, kind),
    },
    samples: keys
      .filter(key => key.startsWith(kind))
      .reduce(acceptValues, samples),
  };
}
