import { Alert } from '@backstage/ui';
import { isBad } from '../../format/checks';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { Await } from '../common/loading/Await';

/** Names the checks that a waiver would get past. */
export function BlockingChecks(props: { entityRef: string }): JSX.Element {
  const { entityRef } = props;
  const t = useTranslate();
  const loaded = useLoaded(['blocking checks', entityRef], async api =>
    (await api.listChecks(entityRef)).items
      .filter(check => check.blocking && isBad(check))
      .map(({ name }) => name),
  );
  return (
    <Await loaded={loaded}>
      {names =>
        names.length > 0 && (
          <Alert
            status="warning"
            icon
            title={t('publishAnyway.failing')}
            description={names.join(', ')}
          />
        )
      }
    </Await>
  );
}
