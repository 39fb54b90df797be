import { OWNER } from 'backstage-plugin-data-refresh-common/internal';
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

const ROUTE = /\b((?:user|group|channel|email):[^\s,]*[^\s,.])/;

/** A text in which each route is replaced by its recipient's name. */
export function WithRecipients({ text }: { text: string }): JSX.Element {
  // `split` puts what it captures at the odd indexes.
  return (
    <>
      {text
        .split(ROUTE)
        .map((part, place) =>
          place % 2 ? <Recipient key={place} route={part} /> : part,
        )}
    </>
  );
}
