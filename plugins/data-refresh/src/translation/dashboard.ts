/** One dashboard's page. */
export const dashboardMessages = {
  page: {
    onlyChecks:
      'This definition only runs checks, so it has no query and keeps no data.',
    firstReport: {
      title: 'No report has arrived yet',
      description:
        'The job needs a ping key or a report key to report its runs here.',
      askOwner:
        'The job needs a ping key or a report key to report its runs here. Ask an owner to make one under Settings.',
      ofProject:
        'Results appear here when a dbt build posts its artifacts to the project {{project}}.',
      makeKey: 'Make a key',
    },
    section: {
      checks: 'Checks',
      lineage: 'Lineage',
      diagnosis: 'Diagnosis',
      data: 'Data',
      query: 'Query',
      history: 'History',
      incidents: 'Incidents',
      settings: 'Settings',
    },
    lapse: {
      explanation:
        'Readers still see the current data. Refreshes resume by themselves once the plan is active again.',
      renew: 'Renew',
    },
    facts: {
      tags: 'Tags',
      tier: 'Tier',
      passedTier: '{{tier}}, inherited from a dashboard downstream',
      runbook: 'Runbook',
      lastRefresh: 'Last refresh',
      moved: 'Moved by all successful runs',
      rows_one: '{{count, number}} row, {{size}}',
      rows_other: '{{count, number}} rows, {{size}}',
      lands: 'Data lands in',
      database: "The portal's database",
      runner: 'Runner',
      target: 'Target',
      manual: 'Only when run by hand',
    },
  },
  reason: {
    staleAt: 'Goes stale',
    links: 'Links',
    problems: 'Problems in the definition',
    fixDefinition:
      "Correct the definition in the entity's catalog file. Until then, nothing refreshes.",
    showDetails: 'Show details',
    openRun: 'Open this run in its tool',
    catalog: 'Catalog entity',
    upstream: 'Trouble upstream',
    otherCauses: '{{count, number}} more upstream',
    gone: '{{entityRef}} is no longer monitored. Restore its definition in the catalog, or remove it from dependsOn.',
    unseenCauses:
      'The cause is upstream, in something that you do not have permission to see.',
    readWhileBroken:
      'This data was read while something upstream was in trouble, so it needs another refresh.',
    otherAffected: '{{count, number}} more',
    affects_one: 'This affects {{count, number}} dashboard downstream:',
    affects_other: 'This affects {{count, number}} dashboards downstream:',
  },
  diagnosis: {
    title: 'Why does this number look wrong?',
    intro:
      'Known problems are listed first, followed by the usual causes of a wrong number.',
    suspect: 'May explain it',
    clear: 'Nothing found',
    open: 'Open {{title}}',
    openRun: 'Open the run',
    openChecks: 'Open the checks',
    cause: {
      trouble: 'What is known to be wrong?',
      window: 'Is a default filter leaving something out?',
      pending: 'Is newer data still on its way?',
      halted: 'Has this refresh, or one upstream, been stopped?',
      provenance: 'Where did the data come from?',
    },
    chain: 'Upstream',
    noChain: 'There is nothing upstream that you can see.',
    direct: 'Direct',
    depth: '{{count, number}} steps upstream',
  },
  query: {
    version: 'Version {{version}}, on {{source}}',
    keys: 'Keys: {{keys}}',
    none: 'There is no query to show while the definition is invalid.',
  },
} as const;
