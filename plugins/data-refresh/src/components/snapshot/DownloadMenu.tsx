import { Button, Menu, MenuItem, MenuTrigger, Text } from '@backstage/ui';
import { RiDownloadLine } from '@remixicon/react';
import type { DataRefreshApi } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { saveFile } from '../actions/saveFile';
import { useAction } from '../actions/useAction';
import { FILE_KINDS, type FileKind, type FileQuery } from './fileKinds';
import styles from './Snapshot.module.css';

/** Downloads go through the API, because a plain link carries no credentials. */
export function DownloadMenu(props: {
  label: string;
  /** The file's name, without its extension. */
  name: string;
  kinds: FileKind[];
  load: (api: DataRefreshApi, query: FileQuery) => Promise<Blob>;
}): JSX.Element {
  const { label, name, kinds, load } = props;
  const t = useTranslate();
  const { isPending, perform } = useAction(t('snapshot.downloadFailed'));

  const download = (query: FileQuery): Promise<void> =>
    perform(async api =>
      saveFile(await load(api, query), `${name}.${query.format}`),
    );

  return (
    <MenuTrigger>
      <Button
        variant="secondary"
        iconStart={<RiDownloadLine />}
        isPending={isPending}
      >
        {label}
      </Button>
      <Menu placement="bottom end">
        {kinds.map(kind => (
          <MenuItem
            key={kind}
            className={styles.fileKind}
            textValue={t(`snapshot.format.${kind}`)}
            onAction={() => download(FILE_KINDS[kind])}
          >
            <div>
              {t(`snapshot.format.${kind}`)}
              <Text as="div" variant="body-small" color="secondary">
                {t(`snapshot.formatNote.${kind}`)}
              </Text>
            </div>
          </MenuItem>
        ))}
      </Menu>
    </MenuTrigger>
  );
}
