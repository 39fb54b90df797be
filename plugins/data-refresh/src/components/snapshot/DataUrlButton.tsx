import {
  Button,
  Dialog,
  DialogBody,
  DialogHeader,
  DialogTrigger,
  Flex,
  Text,
} from '@backstage/ui';
import { RiLinkM } from '@remixicon/react';
import type { Dashboard, Run } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { selectionOf } from '../../view/view';
import { Snippet } from '../common/inputs/Snippet';
import { ToggleField } from '../common/inputs/ToggleField';
import { Note } from '../common/layout/Note';
import { Await } from '../common/loading/Await';
import { ALL_FILE_KINDS, FILE_KINDS, type FileKind } from './fileKinds';

/** The shell variable that holds each kind of bearer token. */
const VARIABLES = { key: 'DATA_KEY', token: 'BACKSTAGE_TOKEN' };
type Credential = keyof typeof VARIABLES;

interface Props {
  dashboard: Dashboard;
  run: Run;
  dataset: string;
}

function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

function DataUrl({ dashboard, run, dataset }: Props): JSX.Element {
  const { entityRef, served } = dashboard;
  const t = useTranslate();
  const selection = selectionOf(useView().view);
  const [kind, setKind] = useState<FileKind>('csv');
  const [credential, setCredential] = useState<Credential>('key');

  const loaded = useLoaded(
    [
      'url',
      entityRef,
      run.id,
      served?.runId,
      dataset,
      selection,
      kind,
      credential,
    ],
    async api => {
      const latest =
        served &&
        (served.runId === run.id ? run : await api.getRun(served.runId));
      const follows = latest?.streams.some(({ name }) => name === dataset);
      const query = {
        ...FILE_KINDS[kind],
        ...selection,
        ...(!follows && { run: run.id }),
      };
      const url = await (credential === 'key'
        ? api.getKeyedDataUrl(dataset, query)
        : api.getDataUrl(entityRef, dataset, query));
      const file = shellQuote(`${dataset}.${query.format}`);
      const header = `"Authorization: Bearer $${VARIABLES[credential]}"`;
      const command = `curl --fail -H ${header} -o ${file} ${shellQuote(url)}`;
      return { url, command, follows };
    },
  );
  return (
    <Flex direction="column" gap="4" pb="3">
      <Flex direction="column" gap="1">
        <ToggleField
          label={t('dataUrl.format')}
          options={ALL_FILE_KINDS.map(id => ({
            id,
            label: t(`snapshot.format.${id}`),
          }))}
          chosen={[kind]}
          onChange={([chosen]) => setKind(chosen)}
        />
        <Note>{t(`snapshot.formatNote.${kind}`)}</Note>
      </Flex>
      <Flex direction="column" gap="1">
        <ToggleField
          label={t('dataUrl.credential')}
          options={(['key', 'token'] as const).map(id => ({
            id,
            label: t(`dataUrl.with.${id}`),
          }))}
          chosen={[credential]}
          onChange={([chosen]) => setCredential(chosen)}
        />
        <Note>
          {t(`dataUrl.how.${credential}`, { variable: VARIABLES[credential] })}
        </Note>
      </Flex>
      <Await loaded={loaded}>
        {({ url, command, follows }) => (
          <>
            <Snippet label={t('dataUrl.address')} text={url} />
            <Snippet label={t('settings.keys.curl')} text={command} />
            <Text as="p">
              {t(follows ? 'dataUrl.follows' : 'dataUrl.pinned')}{' '}
              {Object.keys(selection).length > 0 && t('dataUrl.selected')}
            </Text>
          </>
        )}
      </Await>
    </Flex>
  );
}

/** Offers an address for the rows on screen, which follows the latest good run. */
export function DataUrlButton(props: Props): JSX.Element {
  const t = useTranslate();
  return (
    <DialogTrigger>
      <Button variant="secondary" iconStart={<RiLinkM />}>
        {t('dataUrl.button')}
      </Button>
      <Dialog width={620}>
        <DialogHeader>{t('dataUrl.title')}</DialogHeader>
        <DialogBody>
          <DataUrl {...props} />
        </DialogBody>
      </Dialog>
    </DialogTrigger>
  );
}
