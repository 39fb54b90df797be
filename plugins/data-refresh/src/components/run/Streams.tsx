import { Button } from '@backstage/ui';
import { RiSlowDownLine } from '@remixicon/react';
import type { Run, Stream } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { formatCount } from '../../format/numbers';
import { foldStreams } from '../../format/streams';
import { useTranslate } from '../../translation';
import { NoValue } from '../common/layout/NoValue';
import { RUN_LOOKS, type Look } from '../common/status/looks';
import { StatusPill } from '../common/status/StatusPill';
import { Toolbar } from '../common/layout/Toolbar';
import { Elapsed } from './Elapsed';
import styles from './Streams.module.css';

const RATE_LIMITED: Look = { tone: 'warning', icon: RiSlowDownLine };

function StreamState({ state }: Pick<Stream, 'state'>): JSX.Element {
  const t = useTranslate();
  return state === 'pending' || state === 'rate_limited' ? (
    <StatusPill
      look={state === 'pending' ? RUN_LOOKS.queued : RATE_LIMITED}
      label={t(`runPanel.streams.${state}`)}
    />
  ) : (
    <StatusPill look={RUN_LOOKS[state]} label={t(`run.status.${state}`)} />
  );
}

function StreamRow({ stream }: { stream: Stream }): JSX.Element {
  const { name, state, rows, startedAt, finishedAt } = stream;
  const t = useTranslate();
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>
        <StreamState state={state} />
      </td>
      <td>{rows === null ? <NoValue /> : formatCount(rows, t)}</td>
      <td>
        {startedAt &&
        (finishedAt || state === 'running' || state === 'rate_limited') ? (
          <Elapsed from={startedAt} to={finishedAt} />
        ) : (
          <NoValue />
        )}
      </td>
    </tr>
  );
}

/** The progress of each dataset. A long list folds to those worth watching. */
export function Streams({ run }: { run: Run }): JSX.Element {
  const { streams } = run;
  const t = useTranslate();
  const [showsAll, setShowsAll] = useState(false);
  const folded = foldStreams(streams);
  return (
    <>
      <table className={styles.table} aria-label={t('runPanel.streams.label')}>
        <thead>
          <tr>
            <th scope="col">{t('runPanel.streams.name')}</th>
            <th scope="col">{t('history.status')}</th>
            <th scope="col">{t('history.rows')}</th>
            <th scope="col">{t('history.duration')}</th>
          </tr>
        </thead>
        <tbody>
          {(showsAll ? streams : folded).map(stream => (
            <StreamRow key={stream.name} stream={stream} />
          ))}
        </tbody>
      </table>
      {folded.length < streams.length && (
        <Toolbar>
          <Button
            variant="secondary"
            aria-expanded={showsAll}
            onPress={() => setShowsAll(!showsAll)}
          >
            {showsAll
              ? t('runPanel.streams.showFewer')
              : t('runPanel.streams.showAll', { count: streams.length })}
          </Button>
        </Toolbar>
      )}
    </>
  );
}
