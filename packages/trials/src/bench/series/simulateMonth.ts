/* eslint-disable @backstage/no-relative-monorepo-imports */
import { MONITOR_KINDS } from 'backstage-plugin-data-refresh-common/internal';
import { meanBy, range } from 'lodash';
import { unsafeUniformIntDistribution, xoroshiro128plus } from 'pure-rand';
import {
  DAY,
  HOUR,
} from '../../../../../plugins/data-refresh-backend/src/platform/time';
import { acceptFailure } from '../../../../../plugins/data-refresh-backend/src/refresh/monitors/acceptFailure';
import { judgeMonitors } from '../../../../../plugins/data-refresh-backend/src/refresh/monitors/judgeMonitors';
import type { Learned } from '../../../../../plugins/data-refresh-backend/src/refresh/monitors/Learned';
import { COLUMNS, SHAPES } from './healthyDashboards';
import type { DailyCount } from './rules';

const MONTH = 31;
/** The data has at least this many days before the month, though the monitors have seen none. */
const DAYS_BEFORE = 60;

export interface Alert {
  dashboard: string;
  sentence: string;
  /** The same measure of the same dashboard had been marked as normal. */
  isRepeat: boolean;
}

/** One dashboard's first month, in which its owner marks every failure as normal. */
function monthOf(index: number, series: DailyCount[]): Alert[] {
  const generator = xoroshiro128plus(index);
  // The first numbers from small seeds are alike.
  generator.unsafeJump?.();
  const random = (): number =>
    unsafeUniformIntDistribution(0, 999_999, generator) / 1e6;
  const shape = SHAPES[index % SHAPES.length];
  const scale = (200 * 100 ** random()) / meanBy(series, 'count');
  const counts = new Map(series.map(({ day, count }) => [day, count * scale]));
  const start =
    series[
      DAYS_BEFORE + Math.floor(random() * (series.length - DAYS_BEFORE - MONTH))
    ].day;
  const measureAt = shape.of({ countOn: day => counts.get(day) ?? 0, random });

  const alerts: Alert[] = [];
  const accepted = new Set<string>();
  let learned: Learned = { samples: [] };
  for (const now of range(
    start * DAY + 6 * HOUR,
    (start + MONTH) * DAY,
    shape.every,
  )) {
    const measurement = measureAt(now);
    const judged = judgeMonitors(learned, {
      now,
      zone: 'UTC',
      query: '',
      reading: '',
      columns: COLUMNS,
      measurement,
      fingerprint: JSON.stringify(measurement.total),
    });
    const failed = MONITOR_KINDS.filter(
      kind => judged.findings[kind]?.state === 'failed',
    );
    const failures = failed
      .flatMap(kind => judged.findings[kind]!.deviations)
      .filter(({ state }) => state === 'failed');
    if (failures.length > 0) {
      alerts.push({
        dashboard: `${index} (${shape.name})`,
        sentence: failures[0].sentence,
        isRepeat: failures.some(({ key }) => accepted.has(key)),
      });
      failures.forEach(({ key }) => accepted.add(key));
    }
    learned = failed.reduce(acceptFailure, judged.learned);
  }
  return alerts;
}

/** The alerts of healthy dashboards, each driven by a month of one of the series. */
export function simulateMonth(
  series: DailyCount[][],
  dashboards: number,
): Alert[] {
  return range(dashboards).flatMap(index =>
    monthOf(index, series[Math.floor(index / SHAPES.length) % series.length]),
  );
}
