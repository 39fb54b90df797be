import type { Summary } from 'backstage-plugin-data-refresh-common';
import type { ReactNode } from 'react';
import { SWRConfig, type SWRConfiguration } from 'swr';
import { ServerClock } from '../live/clock';
import { paceOfSummary } from '../live/pace';
import { Poller } from '../live/Poller';
import { ScopeNounContext, scopeNounOf } from '../live/scopeNoun';
import { usePolled } from '../live/usePolled';
import { RunNowProvider } from './actions/RunNow';
import { Await } from './common/loading/Await';
import styles from './LiveSummary.module.css';

// The Poller decides when to ask again. Each screen has a cache of its own, so
// that it never opens on a verdict left over from an earlier visit.
const SWR_OPTIONS: SWRConfiguration & { provider(): Map<string, never> } = {
  provider: () => new Map<string, never>(),
  keepPreviousData: true,
  dedupingInterval: 0,
  revalidateOnFocus: false,
  revalidateOnReconnect: false,
  shouldRetryOnError: false,
};

interface Props {
  /** Narrows everything to this entity's dashboards. */
  entity?: string;
  /** Replaces the skeleton. */
  loading?: ReactNode;
  /** Shows nothing without a summary: no skeleton, and no error. */
  quiet?: boolean;
  children: (summary: Summary) => ReactNode;
}

function WithSummary(props: Props): JSX.Element {
  const { entity, loading, quiet, children } = props;
  const loaded = usePolled(
    ['summary', entity],
    api => api.getSummary({ entity }),
    summary => paceOfSummary(summary, entity),
  );
  const { answer } = loaded;
  const skew = answer ? Date.parse(answer.value.now) - answer.receivedAt : 0;
  return (
    <ServerClock skew={skew}>
      <RunNowProvider>
        {(answer || !quiet) && (
          <Await loaded={loaded} loading={loading}>
            {summary => (
              <ScopeNounContext.Provider value={scopeNounOf(summary)}>
                {children(summary)}
              </ScopeNounContext.Provider>
            )}
          </Await>
        )}
      </RunNowProvider>
    </ServerClock>
  );
}

/** The root of every screen: the polled summary, and the server's clock from it. */
export function LiveSummary(props: Props): JSX.Element {
  return (
    <SWRConfig key={props.entity} value={SWR_OPTIONS}>
      <Poller>
        <div className={styles.screen}>
          <WithSummary {...props} />
        </div>
      </Poller>
    </SWRConfig>
  );
}
