import { Alert, Link } from '@backstage/ui';
import type { Run } from 'backstage-plugin-data-refresh-common';
import { describeCost } from '../../../format/cost';
import { useTranslate } from '../../../translation';
import { Note } from '../layout/Note';
import { FailureExplanation } from './FailureExplanation';

/** Why a run failed, what it warns of, and what it cost. */
export function RunRemarks({ run }: { run: Run }): JSX.Element {
  const t = useTranslate();
  const cost = describeCost(run, t);
  return (
    <>
      {run.failure && (
        <FailureExplanation failure={run.failure} kind={run.kind} />
      )}
      {run.url && (
        <Link href={run.url} target="_blank" rel="noopener noreferrer">
          {t('reason.openRun')}
        </Link>
      )}
      {run.warnings.map((warning, index) => (
        <Alert key={index} status="warning" icon title={warning} />
      ))}
      {cost && <Note>{cost}</Note>}
    </>
  );
}
