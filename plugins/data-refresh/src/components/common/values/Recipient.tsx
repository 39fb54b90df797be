import { OWNER } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../../translation';
import { EntityName } from './EntityName';

/** Where a route leads: a person or group, a channel's name, or an address. */
export function Recipient({ route }: { route: string }): JSX.Element {
  const t = useTranslate();
  const [, kind, name] = /^(channel|email):(.*)$/s.exec(route) ?? [];
  if (route === OWNER) {
    return <>{t('recipient.owner')}</>;
  }
  if (kind) {
    return <>{kind === 'email' ? name : t('recipient.channel', { name })}</>;
  }
  return <EntityName entityRef={route} />;
}
