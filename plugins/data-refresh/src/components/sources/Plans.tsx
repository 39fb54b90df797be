import { Flex, Text } from '@backstage/ui';
import type { Plan } from 'backstage-plugin-data-refresh-common';
import { formatQuota } from '../../format/numbers';
import { formatHours } from '../../format/time';
import { usePolled } from '../../live/usePolled';
import { useScopeNoun } from '../../live/scopeNoun';
import { useTranslate } from '../../translation';
import { Age } from '../common/values/Age';
import { NoValue } from '../common/layout/NoValue';
import { EntityName } from '../common/values/EntityName';
import type { ListColumn } from '../common/lists/ListTable';
import { GOOD, lookOfVerdict } from '../common/status/looks';
import { Note } from '../common/layout/Note';
import { StatusPill } from '../common/status/StatusPill';
import { Listing } from './Listing';
import { PlanUsage } from './PlanUsage';
import { ResumeButton, SuspendButton } from './Suspension';

function Standing({ plan }: { plan: Plan }): JSX.Element {
  const { lapse, suspension } = plan;
  const t = useTranslate();
  return (
    <Flex direction="column" align="start" gap="1">
      <StatusPill
        look={lapse ? lookOfVerdict('plan_lapsed') : GOOD}
        label={t(lapse ? `plans.cause.${lapse.cause}` : 'plans.active')}
      />
      {suspension && (
        <Note>
          {suspension.reason}
          <EntityName entityRef={suspension.by} />
          <Age at={suspension.at} />
        </Note>
      )}
    </Flex>
  );
}

/** Each plan's standing and usage. With no plan configured, nothing shows. */
export function Plans(): JSX.Element | null {
  const t = useTranslate();
  const noun = useScopeNoun();
  const loaded = usePolled(['plans'], api => api.listPlans());
  if (!loaded.error && !loaded.answer?.value.items.length) {
    return null;
  }
  const columns: ListColumn<Plan>[] = [
    {
      label: t('plans.plan'),
      width: '22%',
      wide: true,
      cell: ({ name, dashboards, owners, sources }) => (
        <>
          <Text weight="bold">{name}</Text>
          <Note>
            {t(`counted.${noun}`, { count: dashboards })}
            {owners.map(owner => (
              <EntityName key={owner} entityRef={owner} />
            ))}
            {sources}
          </Note>
        </>
      ),
    },
    {
      label: t('plans.status'),
      width: '24%',
      cell: plan => <Standing plan={plan} />,
    },
    {
      label: t('plans.expires'),
      cell: ({ expiresAt }) =>
        expiresAt ? <Age at={expiresAt} /> : <NoValue />,
    },
    {
      label: t('plans.runTime'),
      cell: plan => <PlanUsage usage={plan.runTime} format={formatHours} />,
    },
    {
      label: t('plans.storage'),
      cell: plan => <PlanUsage usage={plan.storage} format={formatQuota} />,
    },
    {
      label: t('dashboards.actions'),
      width: '7rem',
      align: 'end',
      wide: true,
      cell: plan =>
        plan.suspension ? (
          <ResumeButton plan={plan} />
        ) : (
          <SuspendButton plan={plan} />
        ),
    },
  ];
  return (
    <Listing
      label={t('plans.title')}
      headed
      loaded={loaded}
      columns={columns}
    />
  );
}
