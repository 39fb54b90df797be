import { Text } from '@backstage/ui';
import type { RunnerSummary } from 'backstage-plugin-data-refresh-common';
import { formatCount } from '../../format/numbers';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { Age } from '../common/values/Age';
import type { ListColumn } from '../common/lists/ListTable';
import { BAD, GOOD } from '../common/status/looks';
import { Note } from '../common/layout/Note';
import { StatusPill } from '../common/status/StatusPill';
import { Listing } from './Listing';

export function Runners(): JSX.Element {
  const t = useTranslate();
  const loaded = usePolled(['runners'], api => api.listRunners());
  const columns: ListColumn<RunnerSummary>[] = [
    {
      label: t('runners.runner'),
      width: '34%',
      wide: true,
      cell: ({ name, gateway }) => (
        <>
          <Text weight="bold">{name}</Text>
          <Note>
            {gateway
              ? t('runners.gateway', { name: gateway })
              : t('runners.portal')}
          </Note>
        </>
      ),
    },
    {
      label: t('runners.running'),
      cell: ({ running, maxParallel: most }) =>
        most === null
          ? formatCount(running, t)
          : t('runners.load', { running, most }),
    },
    {
      label: t('runners.lastSeen'),
      cell: ({ lastSeenAt }) =>
        lastSeenAt ? <Age at={lastSeenAt} /> : t('runners.never'),
    },
    {
      label: t('runners.status'),
      align: 'end',
      wide: true,
      cell: ({ alive }) => (
        <StatusPill
          look={alive ? GOOD : BAD}
          label={t(alive ? 'runners.alive' : 'runners.dead')}
        />
      ),
    },
  ];
  return (
    <Listing
      label={t('runners.title')}
      headed
      loaded={loaded}
      columns={columns}
      empty={t('runners.none')}
    />
  );
}
