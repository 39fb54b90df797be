import { Alert, Button, Flex } from '@backstage/ui';
import type { Dashboard, Run } from 'backstage-plugin-data-refresh-common';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { selectionOf } from '../../view/view';
import { Note } from '../common/layout/Note';
import { Await } from '../common/loading/Await';
import { Age } from '../common/values/Age';
import { DatasetPages } from './DatasetPages';
import { DataUrlButton } from './DataUrlButton';
import { DownloadMenu } from './DownloadMenu';
import { ALL_FILE_KINDS } from './fileKinds';
import { DatasetPicker, RunPickers } from './Pickers';
import { RunComparison } from './RunComparison';
import styles from './Snapshot.module.css';

interface Props {
  dashboard: Dashboard;
  run: Run;
  against?: Run;
}

function Superseded({ latest }: { latest: string }): JSX.Element {
  const t = useTranslate();
  const { setView } = useView();
  return (
    <Alert
      status="info"
      icon
      title={t('snapshot.superseded')}
      customActions={
        <Button
          variant="secondary"
          onPress={() => setView({ run: latest, page: 1 }, { replace: true })}
        >
          {t('snapshot.showLatest')}
        </Button>
      }
    />
  );
}

/** The datasets of a run, or what differs in them from another run. */
export function Datasets(props: Props): JSX.Element {
  const { dashboard, run, against } = props;
  const { entityRef, served } = dashboard;
  const t = useTranslate();
  const { view } = useView();
  const [from, to] = [run, against ?? run].sort((a, b) => a.number - b.number);
  const runs = { from: from.id, to: to.id };
  const summary = useLoaded(
    ['compared runs', runs],
    async api => against && (await api.compareRuns(entityRef, runs)).datasets,
  );
  const compared = summary.isPrevious ? undefined : summary.answer?.value;

  const names = (compared ?? run.streams).map(({ name }) => name);
  const differing = compared?.find(({ change }) => change !== 'same');
  const dataset = names.includes(view.dataset)
    ? view.dataset
    : (differing?.name ?? names[0]);
  const selection = selectionOf(view);
  const fileName = `${dashboard.name}-${dataset}-${from.number}`;

  return (
    <Flex direction="column" gap="3">
      {served && served.runId !== run.id && !against && (
        <Superseded latest={served.runId} />
      )}
      <div className={styles.pickers}>
        <RunPickers {...props} />
        <DatasetPicker datasets={compared ?? run.streams} chosen={dataset} />
        <Flex className={styles.buttons} gap="2">
          {against ? (
            <DownloadMenu
              label={t('compare.download')}
              name={`${fileName}-to-${to.number}`}
              kinds={['csv', 'exactCsv']}
              load={(api, { exact }) =>
                api.downloadComparison(entityRef, dataset, { ...runs, exact })
              }
            />
          ) : (
            <>
              <DataUrlButton
                dashboard={dashboard}
                run={run}
                dataset={dataset}
              />
              <DownloadMenu
                label={t(
                  selection.filter || selection.search
                    ? 'snapshot.downloadMatches'
                    : 'snapshot.download',
                )}
                name={fileName}
                kinds={ALL_FILE_KINDS}
                load={(api, file) =>
                  api.downloadData(entityRef, dataset, {
                    run: run.id,
                    ...file,
                    ...selection,
                  })
                }
              />
            </>
          )}
        </Flex>
      </div>
      {against ? (
        <Await loaded={{ ...summary, answer: compared && summary.answer }}>
          {(datasets = []) => (
            <RunComparison
              key={`${from.id}/${to.id}/${dataset}`}
              from={from}
              to={to}
              dataset={dataset}
              datasets={datasets}
            />
          )}
        </Await>
      ) : (
        <>
          <Note>
            {t('snapshot.caption', {
              number: String(run.number),
              age: <Age at={run.finishedAt ?? run.queuedAt} />,
            })}
          </Note>
          <DatasetPages
            key={`${run.id}/${dataset}`}
            run={run}
            dataset={dataset}
          />
        </>
      )}
    </Flex>
  );
}
