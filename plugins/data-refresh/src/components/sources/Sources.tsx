import { Link, Text } from '@backstage/ui';
import type { SourceSummary } from 'backstage-plugin-data-refresh-common';
import { usePolled } from '../../live/usePolled';
import { useScopeNoun } from '../../live/scopeNoun';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { tableOf } from '../../view/view';
import { NoValue } from '../common/layout/NoValue';
import type { ListColumn } from '../common/lists/ListTable';
import { Note } from '../common/layout/Note';
import { LastOutcome } from './LastOutcome';
import { Listing } from './Listing';
import { TestButton } from './TestButton';

function Usage({ source }: { source: SourceSummary }): JSX.Element {
  const { name, dashboards, failing } = source;
  const t = useTranslate();
  const noun = useScopeNoun();
  const { linkTo } = useView();
  return dashboards === 0 ? (
    <NoValue />
  ) : (
    <>
      <Link href={linkTo(tableOf({ source: [name] }))} standalone>
        {t(`counted.${noun}`, { count: dashboards })}
      </Link>
      {failing > 0 && (
        <Note>
          <Link
            href={linkTo(
              tableOf({
                source: [name],
                verdict: ['failing'],
                needsAttention: true,
              }),
            )}
            variant="body-small"
            style={{ color: 'var(--bui-negative-fg-subdued)' }}
          >
            {t('sources.failing', { count: failing })}
          </Link>
        </Note>
      )}
    </>
  );
}

export function Sources(props: {
  entity?: string;
  admin: boolean;
}): JSX.Element {
  const { entity, admin } = props;
  const t = useTranslate();
  const noun = useScopeNoun();
  const loaded = usePolled(['sources', entity], api =>
    api.listSources({ entity }),
  );
  const columns: ListColumn<SourceSummary>[] = [
    {
      label: t('sources.source'),
      width: '22%',
      wide: true,
      cell: ({ name, runner }) => (
        <>
          <Text weight="bold">{name}</Text>
          <Note>{runner && t('sources.gateway', { name: runner })}</Note>
        </>
      ),
    },
    { label: t('sources.type'), width: '12%', cell: ({ type }) => type },
    {
      label: t('sources.region'),
      width: '12%',
      cell: ({ region }) => region ?? <NoValue />,
    },
    {
      label: t('sources.lastOutcome'),
      wide: true,
      cell: source => <LastOutcome source={source} />,
    },
    {
      label: t(`scope.${noun}.name`),
      width: '10rem',
      wide: !admin,
      align: admin ? undefined : 'end',
      cell: source => <Usage source={source} />,
    },
  ];
  if (admin) {
    columns.push({
      label: t('dashboards.actions'),
      width: '7rem',
      align: 'end',
      wide: true,
      cell: ({ name, kind, mistake }) =>
        kind !== 'pushed' && !mistake && <TestButton name={name} />,
    });
  }
  return (
    <Listing
      // The table cannot change its number of columns in place.
      key={columns.length}
      label={t('sources.tab')}
      loaded={loaded}
      columns={columns}
      empty={t('sources.none')}
    />
  );
}
