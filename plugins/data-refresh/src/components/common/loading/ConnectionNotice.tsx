import { Alert, Button } from '@backstage/ui';
import { usePolling } from '../../../live/Poller';
import { useConnection } from '../../../live/useConnection';
import { useTranslate } from '../../../translation';
import { Age } from '../values/Age';

/** Says that the backend cannot be reached, and how old the page's data is. */
export function ConnectionNotice(): JSX.Element | null {
  const t = useTranslate();
  const { refresh } = usePolling();
  const { lost, confirmedAt } = useConnection();
  if (!lost) {
    return null;
  }
  return (
    <Alert
      role="alert"
      status="warning"
      icon
      title={t('connection.lost')}
      description={t('connection.pictureAge', {
        age: <Age at={confirmedAt} />,
      })}
      customActions={
        <Button variant="secondary" onPress={refresh}>
          {t('connection.retry')}
        </Button>
      }
    />
  );
}
