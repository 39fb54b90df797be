import { Flex } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import type { LinkTo } from '../../../view/useView';
import { Freshness } from './Freshness';
import { VerdictPill } from './VerdictPill';
import { WhyLink } from './WhyLink';

/** The verdict and a link to its reason, above the freshness line. */
export function VerdictSummary(props: {
  dashboard: Dashboard;
  linkTo: LinkTo;
}): JSX.Element {
  return (
    <Flex direction="column" gap="1">
      <Flex align="center" gap="2">
        <VerdictPill verdict={props.dashboard.verdict} />
        <WhyLink {...props} />
      </Flex>
      <Freshness dashboard={props.dashboard} />
    </Flex>
  );
}
