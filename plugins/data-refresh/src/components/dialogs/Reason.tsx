import { Button, DialogBody, DialogFooter, Flex, Text } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { RunButton } from '../actions/RunNow';
import { viewsOf } from '../actions/viewsOf';
import { ConnectionNotice } from '../common/ConnectionNotice';
import { FailureExplanation } from '../common/FailureExplanation';
import { Freshness } from '../common/Freshness';
import { Toolbar } from '../common/Toolbar';
import { VerdictPill } from '../common/VerdictPill';
import { OutdatedNotice } from '../snapshot/OutdatedNotice';
import { Facts } from './Facts';
import styles from './Reason.module.css';

interface Props {
  dashboard: Dashboard;
}

function Explanation({ dashboard }: Props): JSX.Element {
  const { verdict, reason, failure, problems } = dashboard;
  const t = useTranslate();
  if (problems.length > 0) {
    return (
      <>
        <ul className={styles.problems} aria-label={t('reason.problems')}>
          {problems.map(({ path, message }, index) => (
            <li key={index}>
              <code>{path}</code>
              <Text as="p">{message}</Text>
            </li>
          ))}
        </ul>
        <Text as="p">{t('reason.fixDefinition')}</Text>
      </>
    );
  }
  return verdict === 'failing' && failure ? (
    <FailureExplanation failure={failure} />
  ) : (
    <Text as="p">{reason}</Text>
  );
}

/** Why a dashboard has its verdict, and what to do about it. */
export function Reason({ dashboard }: Props): JSX.Element {
  const t = useTranslate();
  const { setView } = useView();
  return (
    <>
      <DialogBody>
        <Flex direction="column" gap="4">
          <ConnectionNotice />
          <Toolbar>
            <VerdictPill verdict={dashboard.verdict} />
            <Freshness dashboard={dashboard} />
          </Toolbar>
          <Explanation dashboard={dashboard} />
          <OutdatedNotice dashboard={dashboard} />
          <Facts dashboard={dashboard} />
        </Flex>
      </DialogBody>
      <DialogFooter className={styles.footer}>
        {viewsOf(dashboard, t).map(({ label, change }) => (
          <Button
            key={label}
            variant="tertiary"
            onPress={() => setView(change)}
          >
            {label}
          </Button>
        ))}
        <RunButton dashboard={dashboard} variant="primary" />
      </DialogFooter>
    </>
  );
}
