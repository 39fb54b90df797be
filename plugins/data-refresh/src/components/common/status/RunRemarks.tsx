import { Alert } from '@backstage/ui';
import type { Run } from 'backstage-plugin-data-refresh-common';
import { FailureExplanation } from './FailureExplanation';

/** Why a run failed, and what it warns of. */
export function RunRemarks({ run }: { run: Run }): JSX.Element {
  return (
    <>
      {run.failure && (
        <FailureExplanation failure={run.failure} kind={run.kind} />
      )}
      {run.warnings.map((warning, index) => (
        <Alert key={index} status="warning" icon title={warning} />
      ))}
    </>
  );
}
