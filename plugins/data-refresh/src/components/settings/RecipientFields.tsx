import { Alert, Checkbox, CheckboxGroup, TextField } from '@backstage/ui';
import {
  OWNER,
  type DashboardSettings,
  type Parsed,
} from 'backstage-plugin-data-refresh-common/internal';
import { useTranslate } from '../../translation';
import { EntityName } from '../common/values/EntityName';
import { Field } from '../common/inputs/Field';
import { Recipient } from '../common/values/Recipient';
import { recipientsDraftOf, type RecipientsDraft } from './recipientsDraft';
import { useUnknownRefs } from './useUnknownRefs';

/** The controls for who is told. */
export function RecipientFields(props: {
  draft: RecipientsDraft;
  routes: Parsed<string[]>;
  settings: DashboardSettings;
  owner: string | null;
  isDisabled: boolean;
  onChange: (change: Partial<RecipientsDraft>) => void;
}): JSX.Element {
  const { draft, routes, settings, owner, isDisabled, onChange } = props;
  const { channels, emailDomains, alertsTo } = settings;
  const t = useTranslate();
  const unknown = useUnknownRefs(routes.value ?? []);
  // A channel that is in use stays on offer, so that it can be unticked.
  const inUse = recipientsDraftOf(alertsTo.value).ticked;
  const offered = [...new Set([OWNER, ...channels, ...inUse])];
  const isEmpty = draft.ticked.length === 0 && draft.typed.trim() === '';
  const mail =
    emailDomains.length > 0
      ? t('settings.recipients.domains', { domains: emailDomains.join(', ') })
      : t('settings.recipients.noMail');
  return (
    <>
      <CheckboxGroup
        label={t('settings.recipients.title')}
        isDisabled={isDisabled}
        value={draft.ticked}
        onChange={ticked => onChange({ ticked })}
      >
        {offered.map(route => (
          <Checkbox key={route} value={route}>
            {route === OWNER && owner ? (
              t('settings.recipients.owner', {
                name: <EntityName entityRef={owner} />,
              })
            ) : (
              <Recipient route={route} />
            )}
          </Checkbox>
        ))}
      </CheckboxGroup>
      <Field
        problem={
          isEmpty ? t('settings.recipients.none') : routes.problems?.[0].message
        }
      >
        <TextField
          label={t('settings.recipients.others')}
          description={`${t('settings.recipients.hint')} ${mail}`}
          isDisabled={isDisabled}
          isInvalid={!routes.value}
          value={draft.typed}
          onChange={typed => onChange({ typed })}
        />
        {unknown.length > 0 && (
          <Alert
            role="status"
            status="warning"
            icon
            mt="1"
            title={t('settings.recipients.unknown')}
            description={unknown.join(', ')}
          />
        )}
      </Field>
    </>
  );
}
