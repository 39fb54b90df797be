import { Text } from '@backstage/ui';
import { SNAPSHOT_TIMEOUT, useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { Await } from '../common/loading/Await';
import { Code } from '../common/layout/Code';
import { CopyButton } from '../common/inputs/CopyButton';
import { Panel } from '../common/layout/Panel';

/** For a dashboard with data and no checks: some that fit that data, as YAML. */
export function Proposals({ entityRef }: { entityRef: string }): JSX.Element {
  const t = useTranslate();
  const loaded = useLoaded(
    ['proposals', entityRef],
    api => api.proposeChecks(entityRef),
    SNAPSHOT_TIMEOUT,
  );
  const proposed = loaded.answer?.value;
  return (
    <Panel
      title={t('checks.none')}
      note={t('checks.noneDescription')}
      action={
        proposed?.items.length ? (
          <CopyButton text={proposed.yaml} label={t('checks.proposals.copy')} />
        ) : null
      }
    >
      <Await loaded={loaded}>
        {({ items, yaml }) => (
          <>
            <Text as="p">
              {t(
                items.length > 0
                  ? 'checks.proposals.intro'
                  : 'checks.proposals.none',
              )}
            </Text>
            {items.length > 0 && <Code>{yaml.trimEnd()}</Code>}
          </>
        )}
      </Await>
    </Panel>
  );
}
