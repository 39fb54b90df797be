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
import {
  DATA_FORMATS,
  type DataFormat,
} from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { Await } from '../common/loading/Await';
import { Code } from '../common/layout/Code';
import { CopyButton } from '../common/inputs/CopyButton';
import { SegmentedControl } from '../common/inputs/SegmentedControl';

interface Props {
  entityRef: string;
  dataset: string;
}

function DataUrl({ entityRef, dataset }: Props): JSX.Element {
  const t = useTranslate();
  const [format, setFormat] = useState<DataFormat>('csv');
  const loaded = useLoaded(['url', entityRef, dataset, format], api =>
    api.getDataUrl(entityRef, dataset, { format }),
  );
  return (
    <Await loaded={loaded}>
      {url => (
        <Flex direction="column" gap="3" pb="3">
          <Text as="p">{t('dataUrl.explanation')}</Text>
          <Code>{url}</Code>
          <Flex justify="between" gap="2">
            <SegmentedControl
              label={t('dataUrl.format')}
              values={DATA_FORMATS}
              chosen={format}
              labelOf={id => t(`snapshot.format.${id}`)}
              onChange={setFormat}
            />
            <CopyButton text={url} label={t('dataUrl.copy')} />
          </Flex>
        </Flex>
      )}
    </Await>
  );
}

/** Offers the address that names no run, and so follows the latest good one. */
export function DataUrlButton(props: Props): JSX.Element {
  const t = useTranslate();
  return (
    <DialogTrigger>
      <Button variant="secondary" iconStart={<RiLinkM />}>
        {t('dataUrl.button')}
      </Button>
      <Dialog width={560}>
        <DialogHeader>{t('dataUrl.title')}</DialogHeader>
        <DialogBody>
          <DataUrl {...props} />
        </DialogBody>
      </Dialog>
    </DialogTrigger>
  );
}
