import { Alert, Flex } from '@backstage/ui';
import type { Run } from 'backstage-plugin-data-refresh-common';
import { FailureExplanation } from '../common/FailureExplanation';

/** What a row of History opens to. */
export function RunDetail({ run }: { run: Run }): JSX.Element {
  return (
    <Flex direction="column" gap="2" p="3" bg="neutral">
      {run.failure && (
        <FailureExplanation failure={run.failure} kind={run.kind} />
      )}
      {run.warnings.map((warning, index) => (
        <Alert key={index} status="warning" icon title={warning} />
      ))}
    </Flex>
  );
}
