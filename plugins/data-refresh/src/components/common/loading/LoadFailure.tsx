import { Alert, Button } from '@backstage/ui';
import { useTranslate } from '../../../translation';

export function LoadFailure(props: {
  title: string;
  description: string;
  onRetry: () => void;
}): JSX.Element {
  const t = useTranslate();
  return (
    <Alert
      role="alert"
      status="danger"
      icon
      title={props.title}
      description={props.description}
      customActions={
        <Button variant="secondary" onPress={props.onRetry}>
          {t('connection.retry')}
        </Button>
      }
    />
  );
}
