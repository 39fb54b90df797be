import { Button, Menu, MenuItem, MenuTrigger } from '@backstage/ui';
import { RiDownloadLine } from '@remixicon/react';
import type { DataFormat, Run } from 'backstage-plugin-data-refresh-common';
import { MINUTE } from '../../format/time';
import { useTranslate } from '../../translation';
import { useAction } from '../actions/useAction';

const FORMATS: DataFormat[] = ['csv', 'json', 'parquet'];

function save(file: Blob, name: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  // Some browsers have not begun to read it when click() returns.
  setTimeout(() => URL.revokeObjectURL(link.href), MINUTE);
}

/** Downloads go through the API, because a plain link carries no credentials. */
export function DownloadMenu(props: {
  name: string;
  run: Run;
  dataset: string;
}): JSX.Element {
  const { name, run, dataset } = props;
  const t = useTranslate();
  const { isPending, perform } = useAction(t('snapshot.downloadFailed'));

  const download = (format: DataFormat): Promise<void> =>
    perform(async api => {
      const query = { run: run.id, format };
      const file = await api.downloadData(run.entityRef, dataset, query);
      save(file, `${name}-${dataset}-${run.number}.${format}`);
    });

  return (
    <MenuTrigger>
      <Button
        variant="secondary"
        iconStart={<RiDownloadLine />}
        isPending={isPending}
      >
        {t('snapshot.download')}
      </Button>
      <Menu placement="bottom end">
        {FORMATS.map(format => (
          <MenuItem key={format} onAction={() => download(format)}>
            {t(`snapshot.format.${format}`)}
          </MenuItem>
        ))}
      </Menu>
    </MenuTrigger>
  );
}
