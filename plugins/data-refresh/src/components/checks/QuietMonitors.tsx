import { Button } from '@backstage/ui';
import { RiArrowDownSLine, RiArrowUpSLine } from '@remixicon/react';
import type {
  CheckResult,
  Dashboard,
} from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { useTranslate } from '../../translation';
import { Note } from '../common/layout/Note';
import { Toolbar } from '../common/layout/Toolbar';
import { DividedList } from '../common/lists/DividedList';
import { CheckRow } from './CheckRow';

/** The monitors that have found nothing, folded into one line so that they bury no other check. */
export function QuietMonitors(props: {
  dashboard: Dashboard;
  monitors: CheckResult[];
}): JSX.Element {
  const { dashboard, monitors } = props;
  const t = useTranslate();
  const [isOpen, setOpen] = useState(false);
  const passed = monitors.filter(({ state }) => state === 'passed').length;
  const learning = monitors.length - passed;
  return (
    <>
      <Toolbar>
        <Button
          variant="tertiary"
          iconEnd={isOpen ? <RiArrowUpSLine /> : <RiArrowDownSLine />}
          aria-expanded={isOpen}
          onPress={() => setOpen(!isOpen)}
        >
          {t('checks.monitors.quiet', { count: monitors.length })}
        </Button>
        <Note>
          {passed > 0 && t('checks.monitors.passed', { count: passed })}
          {learning > 0 && t('checks.monitors.learning', { count: learning })}
        </Note>
      </Toolbar>
      {isOpen && (
        <DividedList label={t('checks.monitors.title')}>
          {monitors.map(check => (
            <CheckRow key={check.name} dashboard={dashboard} check={check} />
          ))}
        </DividedList>
      )}
    </>
  );
}
