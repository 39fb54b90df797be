import { Button, Text } from '@backstage/ui';
import { RiCheckLine, RiFileCopyLine } from '@remixicon/react';
import useCopyToClipboard from 'react-use/esm/useCopyToClipboard';
import { SNAPSHOT_TIMEOUT, useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { Await } from '../common/Await';
import { Code } from '../common/Code';
import { Panel } from '../common/Panel';

function CopyButton({ text }: { text: string }): JSX.Element {
  const t = useTranslate();
  const [{ value, error }, copy] = useCopyToClipboard();
  const outcome = error ? 'copyFailed' : 'copied';
  return (
    <Button
      variant="secondary"
      iconStart={value && !error ? <RiCheckLine /> : <RiFileCopyLine />}
      onPress={() => copy(text)}
    >
      {t(`checks.proposals.${value || error ? outcome : 'copy'}`)}
    </Button>
  );
}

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
        proposed?.items.length ? <CopyButton text={proposed.yaml} /> : null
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
