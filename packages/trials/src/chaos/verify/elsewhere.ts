import { groupBy, keyBy, uniqBy } from 'lodash';
import type { Evidence, Report, Run, Sighting } from '../Evidence';
import type { Finding } from './Finding';

function lostOf(reports: Report[], runs: Run[]): string[] {
  const stored = groupBy(runs, run => `${run.dashboard} ${run.outsideId}`);
  return reports.flatMap(({ dashboard, id, status }) => {
    const found = stored[`${dashboard} ${id}`]?.map(run => run.status).join();
    return found === status
      ? []
      : `${dashboard} was told that ${id} ${status}, and has ${found ?? 'no such run'}`;
  });
}

export function noReportIsLost({
  reports,
  resent,
  lastRuns,
}: Pick<Evidence, 'reports' | 'resent' | 'lastRuns'>): Finding {
  const pushed = reports.filter(({ kind }) => kind === 'pushed');
  return {
    violations: lostOf(pushed, lastRuns),
    needs: { 'runs reported': pushed.length, 'requests sent again': resent },
  };
}

export function discoveredEntitiesKeepTheirHistory({
  reports,
  lastRuns,
}: Pick<Evidence, 'reports' | 'lastRuns'>): Finding {
  const built = reports.filter(({ kind }) => kind === 'discovered');
  const entities = keyBy(built, 'dashboard');
  return {
    violations: [
      ...lostOf(built, lastRuns),
      ...Object.entries(groupBy(lastRuns, 'dashboard'))
        .filter(
          ([ref, runs]) =>
            entities[ref] && uniqBy(runs, 'dashboardId').length > 1,
        )
        .map(([ref]) => `${ref} started afresh`),
    ],
    needs: {
      entities: Object.keys(entities).length,
      'builds of a model': built.length,
    },
  };
}

export function nothingFailedWasGreen({
  sightings,
}: Pick<Evidence, 'sightings'>): Finding {
  const isWrong = ({ isBroken, verdict }: Sighting): boolean =>
    verdict === (isBroken ? 'up_to_date' : 'failing');
  const count = (kind: Sighting['kind']): number =>
    sightings.filter(each => each.kind === kind && each.isBroken).length;
  return {
    violations: sightings
      .filter(isWrong)
      .map(
        ({ dashboard, verdict, after }) =>
          `${dashboard} was ${verdict} after ${after} was acknowledged`,
      ),
    needs: {
      'verdicts of a failed job': count('pushed'),
      'of a failed model or what reads it': count('discovered'),
      'that were rightly Up to date': sightings.filter(
        each => !each.isBroken && each.verdict === 'up_to_date',
      ).length,
    },
  };
}
