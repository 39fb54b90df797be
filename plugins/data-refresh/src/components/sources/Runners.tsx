import { Text } from '@backstage/ui';
import { RiCheckboxCircleFill, RiCloseCircleFill } from '@remixicon/react';
import type { RunnerSummary } from 'backstage-plugin-data-refresh-common';
import { formatCount } from '../../format/numbers';
import { AT_REST } from '../../live/pace';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { Age } from '../common/Age';
import type { ListColumn } from '../common/ListTable';
import { Note } from '../common/Note';
import { Status, type Look } from '../common/Status';
import { Listing } from './Listing';

const ALIVE: Look = { tone: 'success', icon: RiCheckboxCircleFill };
const DEAD: Look = { tone: 'danger', icon: RiCloseCircleFill };

export function Runners(): JSX.Element {
  const t = useTranslate();
  const loaded = usePolled(
    ['runners'],
    api => api.listRunners(),
    () => AT_REST,
  );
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
        <Status
          look={alive ? ALIVE : DEAD}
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
