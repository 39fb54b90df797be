import { Flex, Link, Text } from '@backstage/ui';
import type { Run } from 'backstage-plugin-data-refresh-common';
import type { ReactNode } from 'react';
import {
  formatChange,
  formatCount,
  formatRate,
  formatSize,
} from '../../format/numbers';
import { rowsPerSecond, runningTimeOf } from '../../format/runs';
import { formatElapsed } from '../../format/time';
import { titleOf } from '../../format/titles';
import { useTranslate, type Translate } from '../../translation';
import { useView } from '../../view/useView';
import { historyOf, pageOf } from '../../view/view';
import { CancelButton } from '../actions/CancelButton';
import { Age } from '../common/values/Age';
import { NoValue } from '../common/layout/NoValue';
import { ListTable, type ListColumn } from '../common/lists/ListTable';
import { Note } from '../common/layout/Note';
import { RunRemarks } from '../common/status/RunRemarks';
import { RunStatusCell } from './RunStatusCell';

function RunName({ run, mixed }: { run: Run; mixed: boolean }): JSX.Element {
  const t = useTranslate();
  const { linkTo } = useView();
  const number = t('history.number', { number: String(run.number) });
  return mixed ? (
    <>
      <Link href={linkTo(historyOf(run.entityRef))} weight="bold" standalone>
        {titleOf(run)}
      </Link>{' '}
      <Text color="secondary">{number}</Text>
    </>
  ) : (
    <Text weight="bold">{number}</Text>
  );
}

function RunAction({ run }: { run: Run }): JSX.Element {
  const t = useTranslate();
  const { linkTo } = useView();
  if (!run.hasSnapshot || !run.can.readData) {
    return <CancelButton run={run} variant="tertiary" />;
  }
  return (
    <Link
      href={linkTo({ ...pageOf(run.entityRef, 'data'), run: run.id })}
      aria-label={t('history.viewLabel', {
        title: run.title,
        number: String(run.number),
      })}
    >
      {t('history.view')}
    </Link>
  );
}

export function RunsTable(props: {
  runs: Run[];
  /** Runs of several dashboards, among which a row change would mean nothing. */
  mixed: boolean;
  seenAt: number;
  stale: boolean;
}): JSX.Element {
  const { mixed, seenAt } = props;
  const t = useTranslate();
  const { view } = useView();

  const when = (at: string | null): ReactNode =>
    at ? <Age at={at} /> : <NoValue />;
  const measure = (
    label: string,
    valueOf: (run: Run) => number | null | undefined,
    format: (value: number, t: Translate) => string,
  ): ListColumn<Run> => ({
    label,
    align: 'end',
    cell: run => {
      const value = valueOf(run);
      return typeof value === 'number' ? format(value, t) : <NoValue />;
    },
  });

  const columns: ListColumn<Run>[] = [
    {
      label: t('history.run'),
      wide: true,
      cell: run => <RunName run={run} mixed={mixed} />,
    },
    {
      label: t('history.status'),
      wide: true,
      cell: run => <RunStatusCell run={run} />,
    },
    {
      label: t('history.trigger'),
      cell: ({ trigger, runner }) => (
        <>
          {t(`run.trigger.${trigger}`)}
          <Note>{runner && t('history.ranOn', { runner })}</Note>
        </>
      ),
    },
    { label: t('history.started'), cell: run => when(run.startedAt) },
    { label: t('history.ended'), cell: run => when(run.finishedAt) },
    measure(
      t('history.duration'),
      r => runningTimeOf(r, seenAt),
      formatElapsed,
    ),
    measure(t('history.rows'), run => run.rows, formatCount),
    ...(mixed
      ? []
      : [measure(t('history.change'), run => run.rowDelta, formatChange)]),
    measure(t('history.rate'), run => rowsPerSecond(run, seenAt), formatRate),
    measure(t('history.size'), run => run.bytes, formatSize),
    {
      label: t('dashboards.actions'),
      align: 'end',
      wide: true,
      cell: run => <RunAction run={run} />,
    },
  ];

  return (
    <ListTable
      // The table cannot change its number of columns in place.
      key={columns.length}
      label={t('history.tab')}
      columns={columns}
      items={props.runs}
      idOf={run => run.id}
      detailOf={run =>
        run.id === view.expanded && (
          <Flex direction="column" gap="2" p="3" bg="neutral">
            <RunRemarks run={run} />
          </Flex>
        )
      }
      stale={props.stale}
    />
  );
}
