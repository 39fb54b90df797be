import type { Evidence, Run } from '../Evidence';

export interface Finding {
  violations: string[];
  /** What it was judged on. None may be zero, or it would hold for want of a test. */
  needs: Record<string, number>;
  /** Further counts, which may be. */
  notes?: Record<string, number>;
}

export function timeOf(time: number): string {
  return new Date(time).toISOString().slice(11, 23);
}

export function refreshesOf(
  { runs }: Pick<Evidence, 'runs'>,
  dashboard: string,
): Run[] {
  return runs.filter(
    run => run.dashboard === dashboard && run.purpose === 'refresh',
  );
}

/** Whether `time` is from `start` to `end`, where no end is never. */
export function isWithin(
  time: number,
  start: number | null,
  end: number | null,
): boolean {
  return (start ?? Infinity) <= time && time <= (end ?? Infinity);
}
