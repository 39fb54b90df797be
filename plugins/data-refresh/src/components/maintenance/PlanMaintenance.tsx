import { Button, Text } from '@backstage/ui';
import { RiToolsLine } from '@remixicon/react';
import {
  LONGEST_MAINTENANCE_DAYS,
  type Dashboard,
} from 'backstage-plugin-data-refresh-common/internal';
import { useState } from 'react';
import { DAY } from '../../format/time';
import { useNow } from '../../live/clock';
import { useTranslate } from '../../translation';
import { ConfirmDialog } from '../actions/ConfirmDialog';
import { ReasonField } from '../actions/ReasonField';
import { useLength } from '../actions/useLength';
import { TimeField } from '../common/inputs/TimeField';
import { ToggleField } from '../common/inputs/ToggleField';
import { CoverageField, coverageOf } from './CoverageField';

function PlanDialog(props: {
  dashboard?: Dashboard;
  onClose: () => void;
}): JSX.Element {
  const { dashboard } = props;
  const t = useTranslate();
  const now = useNow();
  const [coverage, setCoverage] = useState(
    coverageOf(dashboard ? 'entities' : 'sources', dashboard),
  );
  // Undefined stands for now, and NaN for a later time that is still to be chosen.
  const [start, setStart] = useState<number>();
  const [reason, setReason] = useState('');
  const [wasTried, setTried] = useState(false);

  const from = Math.max(now, start ?? now);
  const length = useLength(
    from,
    LONGEST_MAINTENANCE_DAYS * DAY,
    wasTried &&
      t('maintenance.needsEnd', { days: String(LONGEST_MAINTENANCE_DAYS) }),
  );
  const hasNames = coverage.names.length > 0;
  const hasReason = reason.trim() !== '';

  return (
    <ConfirmDialog
      question={t('maintenance.plan')}
      confirmLabel={t('maintenance.confirm')}
      failureTitle={t('maintenance.failed')}
      validate={() => {
        setTried(true);
        return hasNames && length.isValid && hasReason;
      }}
      onConfirm={api =>
        api.planMaintenance({
          from: start === undefined ? start : new Date(from).toISOString(),
          until: new Date(length.until).toISOString(),
          reason,
          [coverage.kind]: coverage.names,
        })
      }
      onClose={props.onClose}
    >
      <Text as="p">{t('maintenance.explanation')}</Text>
      <CoverageField
        dashboard={dashboard}
        value={coverage}
        problem={wasTried && !hasNames && t('maintenance.needsNames')}
        onChange={setCoverage}
      />
      <ToggleField
        label={t('maintenance.start')}
        options={[
          { id: 'now', label: t('maintenance.now') },
          { id: 'later', label: t('maintenance.later') },
        ]}
        chosen={[start === undefined ? 'now' : 'later']}
        onChange={([id]) => setStart(id === 'now' ? undefined : (start ?? NaN))}
      />
      {start !== undefined && (
        <TimeField
          label={t('maintenance.from')}
          problem={
            wasTried && Number.isNaN(start) && t('maintenance.needsStart')
          }
          onChange={setStart}
        />
      )}
      {length.fields}
      <ReasonField
        label={t('mute.reason')}
        description={t('maintenance.reasonHint')}
        problem={wasTried && !hasReason && t('maintenance.needsReason')}
        value={reason}
        onChange={setReason}
      />
    </ConfirmDialog>
  );
}

/** The button that plans a window, which starts with `dashboard` if one is given. */
export function PlanMaintenance(props: { dashboard?: Dashboard }): JSX.Element {
  const t = useTranslate();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        variant={props.dashboard ? 'tertiary' : 'secondary'}
        iconStart={<RiToolsLine />}
        onPress={() => setOpen(true)}
      >
        {t('maintenance.plan')}
      </Button>
      {isOpen && <PlanDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
