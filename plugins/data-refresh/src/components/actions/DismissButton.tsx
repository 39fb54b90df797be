import { Button, Checkbox, CheckboxGroup, Text } from '@backstage/ui';
import type {
  Dashboard,
  DataRefreshApi,
  Verdict,
} from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { Field } from '../common/inputs/Field';
import { ConfirmDialog } from './ConfirmDialog';
import { ReasonField } from './ReasonField';

const IN_TROUBLE: Verdict[] = ['failing', 'check_failed', 'stale'];

interface Props {
  dashboard: Dashboard;
}

/** A part or a reported test that is in trouble. */
interface Choice {
  list: 'parts' | 'checks';
  id: string;
  name: string;
  state: 'failed' | 'skipped' | 'late';
}

async function loadChoices(
  api: DataRefreshApi,
  entityRef: string,
): Promise<Choice[]> {
  const [parts, checks] = await Promise.all([
    api.listTroubledParts(entityRef),
    api.listChecks(entityRef),
  ]);
  return [
    ...parts.items.map((part): Choice => ({ ...part, list: 'parts' })),
    ...checks.items
      .filter(
        ({ kind, state }) =>
          kind === 'reported' && ['failed', 'error'].includes(state),
      )
      .map(({ name }): Choice => ({
        list: 'checks',
        id: name,
        name,
        state: 'failed',
      })),
  ];
}

function keyOf({ list, id }: Choice): string {
  return `${list}:${id}`;
}

function DismissDialog(
  props: Props & { choices: Choice[]; onClose: () => void },
): JSX.Element {
  const { dashboard, choices } = props;
  const t = useTranslate();
  const [ticked, setTicked] = useState(choices.map(keyOf));
  const [reason, setReason] = useState('');
  const [wasTried, setTried] = useState(false);
  const hasReason = reason.trim() !== '';
  const tickedIn = (list: Choice['list']): string[] =>
    choices
      .filter(each => each.list === list && ticked.includes(keyOf(each)))
      .map(({ id }) => id);

  return (
    <ConfirmDialog
      question={t('dismiss.question', { title: dashboard.title })}
      confirmLabel={t('dismiss.confirm')}
      failureTitle={t('dismiss.failed')}
      validate={() => {
        setTried(true);
        return hasReason && ticked.length > 0;
      }}
      onConfirm={api =>
        api.dismiss(dashboard.entityRef, {
          parts: tickedIn('parts'),
          checks: tickedIn('checks'),
          reason,
        })
      }
      onClose={props.onClose}
    >
      <Text as="p">{t('dismiss.explanation')}</Text>
      <Field
        problem={wasTried && ticked.length === 0 && t('dismiss.needsChoice')}
      >
        <CheckboxGroup
          label={t('dismiss.choices')}
          value={ticked}
          onChange={setTicked}
        >
          {choices.map(choice => (
            <Checkbox key={keyOf(choice)} value={keyOf(choice)}>
              {t(`dismiss.state.${choice.state}`, { name: <>{choice.name}</> })}
            </Checkbox>
          ))}
        </CheckboxGroup>
      </Field>
      <ReasonField
        label={t('dismiss.reason')}
        description={t('dismiss.reasonHint')}
        problem={wasTried && !hasReason && t('dismiss.needsReason')}
        value={reason}
        onChange={setReason}
      />
    </ConfirmDialog>
  );
}

function Offer({ dashboard }: Props): JSX.Element {
  const { entityRef } = dashboard;
  const t = useTranslate();
  const { answer } = usePolled(['dismissible', entityRef], api =>
    loadChoices(api, entityRef),
  );
  // The dialog keeps the list that it opened with, so nothing is dismissed unseen.
  const [asked, setAsked] = useState<Choice[]>();
  return (
    <>
      {!!answer?.value.length && (
        <Button variant="secondary" onPress={() => setAsked(answer.value)}>
          {t('dismiss.button')}
        </Button>
      )}
      {asked && (
        <DismissDialog
          dashboard={dashboard}
          choices={asked}
          onClose={() => setAsked(undefined)}
        />
      )}
    </>
  );
}

/** Lets an owner dismiss the parts and tests of a refresh that runs elsewhere. */
export function DismissButton({ dashboard }: Props): JSX.Element | null {
  const { can, kind, verdict, checks } = dashboard;
  const hasTrouble = IN_TROUBLE.includes(verdict) || checks.warned.length > 0;
  return can.manage && kind !== 'queried' && hasTrouble ? (
    <Offer dashboard={dashboard} />
  ) : null;
}
