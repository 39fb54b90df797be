import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { rowsOf } from '../../format/dashboards';
import { formatCount, formatRate, formatRowsSoFar } from '../../format/numbers';
import { rateOf } from '../../format/rate';
import { describeStatus, describeWait } from '../../format/runs';
import { useTranslate } from '../../translation';
import { NoValue } from '../common/layout/NoValue';
import { Note } from '../common/layout/Note';

/** The rows served; during a run, its rows and rate, or its stage until rows move. */
export function RowsCell(props: {
  dashboard: Dashboard;
  seenAt: number;
}): JSX.Element {
  const { activeRun: run } = props.dashboard;
  const t = useTranslate();
  if (!run) {
    const rows = rowsOf(props.dashboard);
    return rows === null ? <NoValue /> : <>{formatCount(rows, t)}</>;
  }
  if (run.status === 'queued' || !run.rows || run.cancelRequested) {
    return (
      <>
        {describeStatus(run, t)}
        <Note>{describeWait(run, t)}</Note>
      </>
    );
  }
  const { current, average } = rateOf(run, props.seenAt);
  const rate = current ?? average;
  return (
    <>
      {formatRowsSoFar(run.rows, t)}
      <Note>{rate !== undefined && formatRate(rate, t)}</Note>
    </>
  );
}
