import { Flex } from '@backstage/ui';
import type { Run } from 'backstage-plugin-data-refresh-common';
import { isLapseSkip, successRatio } from '../../format/runs';
import { paceOfRuns } from '../../live/pace';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { Await } from '../common/loading/Await';
import { Note } from '../common/layout/Note';
import { lookOfRun } from '../common/status/looks';
import { StatusPill } from '../common/status/StatusPill';

const RUNS_COUNTED = 30;
const DOTS = 10;

function Dots({ runs }: { runs: Run[] }): JSX.Element {
  const t = useTranslate();
  const { succeeded, of: count } = successRatio(runs);
  const oldestFirst = runs.slice(0, DOTS).reverse();
  return (
    <Flex direction="column" gap="1">
      <Flex role="group" aria-label={t('history.dots')} gap="1">
        {oldestFirst.map(run => (
          <StatusPill
            key={run.id}
            look={lookOfRun(run)}
            label={t('history.dot', {
              number: String(run.number),
              status: isLapseSkip(run)
                ? t('verdict.paused')
                : t(`run.status.${run.status}`),
            })}
            iconOnly
          />
        ))}
      </Flex>
      <Note>
        {count > 0
          ? t('history.ratio', { succeeded: String(succeeded), count })
          : t('history.noRatio')}
      </Note>
    </Flex>
  );
}

/** A dot for each of a dashboard's latest runs, and how many succeeded. */
export function RecentRuns({ entityRef }: { entityRef: string }): JSX.Element {
  const recent = usePolled(
    ['recent runs', entityRef],
    api => api.listDashboardRuns(entityRef, { limit: RUNS_COUNTED }),
    page => paceOfRuns(page.items),
  );
  return (
    <Await loaded={recent} loading={null}>
      {page => <Dots runs={page.items} />}
    </Await>
  );
}
