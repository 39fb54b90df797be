import { Flex } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import type { LinkTo } from '../../../view/useView';
import { Toolbar } from '../layout/Toolbar';
import { Freshness } from './Freshness';
import { StatePill } from './StatePill';
import { VerdictPill } from './VerdictPill';
import { WhyLink } from './WhyLink';

/** The verdict, the state and a link to its reason, above the freshness line. */
export function VerdictSummary(props: {
  dashboard: Dashboard;
  linkTo: LinkTo;
}): JSX.Element {
  return (
    <Flex direction="column" gap="1">
      <Toolbar>
        <VerdictPill verdict={props.dashboard.verdict} />
        <StatePill dashboard={props.dashboard} />
        <WhyLink {...props} />
      </Toolbar>
      <Freshness dashboard={props.dashboard} />
    </Flex>
  );
}
