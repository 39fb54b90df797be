import { Flex, Text } from '@backstage/ui';
import type { NewKey } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { usePageLink } from '../../view/useView';
import { pageOf } from '../../view/view';
import { Snippet } from '../common/inputs/Snippet';
import { ShownOnceDialog } from '../common/inputs/ShownOnceDialog';
import { Note } from '../common/layout/Note';

const REPORT = JSON.stringify({ id: '1', status: 'succeeded' });

/** A key that was just made, with what to paste. Nothing can show it again. */
export function NewKeyDialog(props: {
  entityRef: string;
  made: NewKey;
  onClose: () => void;
}): JSX.Element {
  const { purpose, key, url } = props.made;
  const t = useTranslate();
  const path = usePageLink()(pageOf(props.entityRef));
  const page = new URL(path, window.location.href);
  const alt = t('settings.keys.badgeAlt');
  const request = `-H 'Authorization: Bearer ${key}' '${url.replaceAll("'", '%27')}'`;
  return (
    <ShownOnceDialog
      title={t(`settings.keys.create.${purpose}`)}
      onClose={props.onClose}
    >
      {purpose === 'data' && (
        <>
          <Snippet label={t('settings.keys.key')} text={key} />
          <Snippet
            label={t('settings.keys.curl')}
            text={`curl --fail ${request}`}
          />
        </>
      )}
      {purpose === 'ping' && (
        <>
          <Snippet
            label={t('settings.keys.crontab')}
            text={`curl -fsS -m 10 --retry 3 ${url}`}
          />
          <Snippet label={t('settings.keys.pingUrl')} text={url} />
          <Note>{t('settings.keys.pingHint')}</Note>
        </>
      )}
      {purpose === 'report' && (
        <>
          <Snippet label={t('settings.keys.key')} text={key} />
          <Snippet
            label={t('settings.keys.curl')}
            text={`curl --fail -X POST -H 'Content-Type: application/json' -d '${REPORT}' ${request}`}
          />
          <Note>{t('settings.keys.reportHint')}</Note>
        </>
      )}
      {purpose === 'status' && (
        <>
          <Snippet label={t('settings.keys.statusUrl')} text={url} />
          <Snippet
            label={t('settings.keys.frame')}
            text={`<iframe src="${url}" title="${alt}" width="100%" height="220" style="border: 0"></iframe>`}
          />
          <Note>{t('settings.keys.statusHint')}</Note>
        </>
      )}
      {purpose === 'badge' && (
        <>
          <Flex align="center" gap="3">
            <Text weight="bold">{t('settings.keys.preview')}</Text>
            <img src={url} alt={alt} />
          </Flex>
          <Snippet
            label={t('settings.keys.markdown')}
            text={`[![${alt}](${url})](${page})`}
          />
          <Snippet label={t('settings.keys.url')} text={url} />
        </>
      )}
    </ShownOnceDialog>
  );
}
