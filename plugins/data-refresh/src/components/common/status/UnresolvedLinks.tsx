import { Alert } from '@backstage/ui';
import { useTranslate } from '../../../translation';

export function UnresolvedLinks(props: {
  links: string[];
}): JSX.Element | null {
  const t = useTranslate();
  return props.links.length === 0 ? null : (
    <Alert
      status="warning"
      icon
      title={t('unresolvedLinks', { count: props.links.length })}
      description={props.links.join(', ')}
    />
  );
}
