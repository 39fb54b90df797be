import {
  createTranslationRef,
  useTranslationRef,
  type TranslationFunction,
} from '@backstage/frontend-plugin-api';

/**
 * Every text of the plugin. `locale` is the language tag in which numbers,
 * weekdays and cron expressions are worded.
 *
 * @public
 */
export const dataRefreshTranslationRef = createTranslationRef({
  id: 'data-refresh',
  messages: {
    locale: 'en',
    title: 'Data Refresh',
    verdict: {
      invalid: 'Invalid definition',
      failing: 'Failing',
      archived: 'Archived',
      paused: 'Paused',
      not_scheduled: 'Not scheduled',
      awaiting_first_run: 'Awaiting first run',
      stale: 'Stale',
      up_to_date: 'Up to date',
    },
    age: {
      justNow: 'just now',
      shortly: 'shortly',
      past: '{{length}} ago',
      future: 'in {{length}}',
    },
    connection: {
      lost: 'Cannot reach the Data Refresh backend',
      pictureAge: 'Last confirmed {{age}}. What you see may no longer be true.',
      lastSeen: 'Was: {{verdict}}',
      failed: 'This could not be loaded',
      timedOut: 'The backend did not answer in time.',
      loading: 'Loading',
      retry: 'Try again',
    },
    band: {
      label: 'Attention',
      heading_one: '{{count, number}} dashboard needs attention',
      heading_other: '{{count, number}} dashboards need attention',
      more: '{{count, number}} more',
      atTop_one: 'It is at the top of the table.',
      atTop_other: 'These are at the top of the table.',
      firstFailure: 'Last refresh failed',
      streak: 'Failed {{count, number}} times in a row',
      stale: 'Data is past its interval',
      onSchedule_one: '{{count, number}} dashboard is on schedule.',
      onSchedule_other: '{{count, number}} dashboards are on schedule.',
      noneOnSchedule: 'No dashboard is up to date, and none needs attention.',
      unconfirmed: 'Nothing needed attention when this was last confirmed.',
      nextRefresh: 'Next refresh {{age}}.',
    },
    scheduler: {
      lastSweep: 'Scheduler last ran {{age}}',
      delayed: 'Scheduler last ran {{age}}. Refreshes are delayed.',
    },
    empty: {
      title: 'No dashboards yet',
      description:
        'A catalog entity becomes a dashboard when it has spec.refresh, and appears here within a few minutes.',
      entityDescription:
        'Dashboards appear here when this entity owns, contains or depends on them, or names them in its data-refresh/dashboards annotation.',
    },
    unresolvedLinks_one: 'A link of this entity leads to no dashboard',
    unresolvedLinks_other:
      '{{count}} links of this entity lead to no dashboard',
    freshness: {
      updated: 'Updated {{age}}',
      never: 'Never refreshed',
      dataFrom: 'Data from {{age}}',
      running: 'Refreshing now',
      queued: 'Refresh queued',
      failed: 'Last run failed',
      invalid: 'Cannot run',
      stopped: 'Not refreshing',
    },
    schedule: {
      manual: 'Manual',
      every: 'Every {{length}}',
      each: {
        minute: 'Every minute',
        hour: 'Every hour',
        day: 'Every day',
        week: 'Every week',
      },
      daily: 'Daily at {{times}}',
      weekdays: 'Weekdays at {{times}}',
      days: '{{days}} at {{times}}',
      except_one: 'except {{count}} date',
      except_other: 'except {{count}} dates',
    },
    nextRun: {
      shortly: 'Shortly',
      retry: 'Retry {{age}}',
      retryShortly: 'Retry shortly',
      overdue: 'Due {{age}}',
    },
    dashboards: {
      tab: 'Dashboards',
      dashboard: 'Dashboard',
      data: 'Data',
      schedule: 'Schedule',
      nextRun: 'Next run',
      rows: 'Rows',
      actions: 'Actions',
      noMatch: 'No dashboard matches these filters.',
      openLink: 'Open dashboard',
      onTab: '{{count, number}} more on the Data Refresh tab',
    },
    filters: {
      search: 'Search dashboards',
      verdict: 'Verdict',
      owner: 'Owner',
      source: 'Source',
      mine: 'Mine',
      needsAttention: 'Needs attention',
      inProgress: 'In progress',
      clear: 'Clear filters',
      sort: 'Sort',
    },
    sort: {
      problems: 'Problems first',
      nextRun: 'Next run',
      lastRun: 'Last run',
      name: 'Name',
    },
    paging: {
      range: '{{from, number}}–{{to, number}} of {{total, number}}',
      first: 'Back to the first page',
    },
    history: {
      tab: 'History',
      filter: 'Status',
      all: 'All',
      succeeded: 'Succeeded',
      failed: 'Failed',
      running: 'Running',
      allDashboards: 'All dashboards',
      none: 'No runs to show.',
      run: 'Run',
      number: '#{{number}}',
      status: 'Status',
      trigger: 'Trigger',
      started: 'Started',
      ended: 'Ended',
      duration: 'Duration',
      rows: 'Rows',
      change: 'Change',
      rate: 'Rate',
      size: 'Size',
      noChange: 'No change',
      attempts: '{{count}} attempts',
      warnings_one: '{{count}} warning',
      warnings_other: '{{count}} warnings',
      view: 'View',
      viewLabel: 'View the snapshot of {{title}} #{{number}}',
      ratio_one: '{{succeeded}} of {{count}} run succeeded',
      ratio_other: '{{succeeded}} of the last {{count}} runs succeeded',
      noRatio: 'No finished runs yet',
      dots: 'The latest runs, oldest first',
      dot: '#{{number}}: {{status}}',
    },
    run: {
      rate: '{{rows}}/s',
      stopping: 'Stopping',
      status: {
        queued: 'Queued',
        running: 'Running',
        succeeded: 'Succeeded',
        failed: 'Failed',
        cancelled: 'Cancelled',
        skipped: 'Skipped',
      },
      stage: {
        queued: 'Queued',
        launching: 'Launching',
        connecting: 'Connecting',
        reading: 'Reading',
        checking: 'Checking',
        publishing: 'Publishing',
      },
      trigger: {
        scheduled: 'Scheduled',
        retry: 'Retry',
        on_demand: 'On demand',
        api: 'API',
      },
      waitingFor: {
        runner: 'Waiting for a free runner',
        source: 'Waiting for other runs on {{source}}',
      },
    },
    actions: {
      why: 'Why?',
      whyLabel: 'Why: {{title}}',
      more: 'More actions: {{title}}',
      viewQuery: 'View query',
      viewSnapshot: 'View snapshot',
      viewHistory: 'View history',
    },
    runNow: {
      button: 'Run now',
      label: 'Run now: {{title}}',
      question: 'Refresh {{title}} now?',
      explanation:
        'This runs its queries on {{source}}. Readers keep the data they have until the run succeeds.',
      decline: 'Not now',
      queued: 'Refresh of {{title}} queued',
      conflict: 'A refresh is already in progress',
      failed: 'The refresh was not started',
    },
    cancel: {
      button: 'Cancel',
      label: 'Cancel {{title}} #{{number}}',
      failed: 'The run was not cancelled',
    },
    reason: {
      staleAt: 'Goes stale',
      links: 'Links',
      problems: 'Problems in the definition',
      fixDefinition:
        "Correct the definition in the entity's catalog file. Until then, nothing refreshes.",
      showDetails: 'Show details',
    },
    failure: {
      unknown: 'The refresh failed.',
      remedy: {
        connection_auth:
          "Ask a portal admin to check the source's user and password in app-config. They may have expired or been rotated.",
        connection_unreachable:
          'Check that the source is up and that the portal can reach it over the network.',
        connection_timeout:
          "Check the load on the source. If the query itself is slow, narrow it or raise the dashboard's timeout.",
        ssl_failed:
          "Ask a portal admin to check the source's ssl settings, and that its certificate is valid and trusted.",
        connection_removed:
          'Ask a portal admin to restore the source in app-config, or point the dashboard at another one.',
        schema_drift:
          'Update the query to match the source, or restore the table, column or file that it names.',
        query_error:
          "Correct the query, or have the source's user granted access to what it reads.",
        keys_missing:
          "Add the missing columns to the query, or remove them from the dataset's keys.",
        guard_refused:
          'Read only the tables that the source declares. A portal admin can declare more in app-config.',
        too_large:
          'Aggregate or filter in the query so that it returns less, or ask a portal admin to raise the limit.',
        lost: 'Run it again. If this keeps happening, ask a portal admin why the backend is restarting.',
        internal_error:
          "Run it again. If this keeps happening, ask a portal admin to look in the backend's log.",
        missed:
          'The backend was not running when this was due. Use Run now if the next refresh is too far off.',
      },
    },
    query: {
      title: 'Query of {{title}}',
      version: 'Version {{version}}, on {{source}}',
      keys: 'Keys: {{keys}}',
      none: 'There is no query to show while the definition is invalid.',
    },
    snapshot: {
      title: 'Snapshot of {{title}}',
      caption: 'Run #{{number}}, refreshed {{age}}',
      dataset: 'Dataset',
      none: 'This dashboard has no data yet.',
      notKept: 'This snapshot is no longer kept.',
      notAllowed: "You may not read this dashboard's data.",
      noRows: 'This dataset has no rows.',
      null: 'NULL',
      emptyText: 'empty text',
      outdated: 'This data came from an earlier version of the query.',
      superseded: 'This is not the latest snapshot.',
      showLatest: 'Show the latest',
      download: 'Download',
      downloadFailed: 'The download failed',
      format: { csv: 'CSV', json: 'JSON', parquet: 'Parquet' },
    },
  },
});

export type Translate = TranslationFunction<typeof dataRefreshTranslationRef.T>;

export function useTranslate(): Translate {
  return useTranslationRef(dataRefreshTranslationRef).t;
}
