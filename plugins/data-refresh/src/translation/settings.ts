/** What an owner can change from a dashboard's page. */
export const settingsMessages = {
  settings: {
    invalid: 'There are no settings while the definition is invalid.',
    readOnly: 'Only owners can change these settings.',
    title: 'Schedule and alerts',
    note: 'Changes take effect when you apply them, and override the catalog file until someone changes the same setting there.',
    apply: 'Apply',
    discard: 'Discard',
    unapplied: 'Not applied yet',
    applied: 'Settings applied',
    applyFailed: 'The settings were not applied',
    override: {
      by: 'Overridden by {{user}} {{age}}',
      catalog: 'The catalog says: {{value}}',
      revert: 'Revert to catalog',
      label: 'Revert to catalog: {{setting}}',
      question: 'Revert to the catalog?',
      failed: 'Nothing was reverted',
    },
    schedule: {
      title: 'Schedule',
      enabled: 'Refresh on a schedule',
      repeat: 'Repeat',
      kind: {
        interval: 'Interval',
        daily: 'Daily',
        weekly: 'Weekly',
        cron: 'Cron',
        upstream: 'After upstream',
      },
      every: 'Every',
      everyHint: 'Such as 15m, 1h30m or 2 days.',
      days: 'On',
      noDays: 'Choose at least one day.',
      times: 'At',
      time: 'Time {{number}}',
      addTime: 'Add a time',
      removeTime: 'Remove time {{number}}',
      cron: 'Cron expression',
      cronHint: 'Minute, hour, day of month, month, day of week.',
      zone: 'Time zone',
      except: 'No runs on {{dates}}',
    },
    preview: {
      title: 'Next runs',
      incomplete: 'The next runs show once the schedule is complete.',
      manual: 'A refresh runs only when someone starts it.',
      upstream: 'A refresh starts once everything upstream has refreshed.',
      retry: 'Retry',
      afterRetry: 'The later runs follow once a retry has succeeded.',
      stopped: 'These runs do not happen while refreshes are stopped.',
    },
    recipients: {
      title: 'Who is told',
      owner: 'The owner, {{name}}',
      others: 'Groups, users and e-mail',
      hint: 'Separated by commas, such as group:sales, user:guest.',
      domains: 'Mail may go to {{domains}}.',
      noMail: 'This portal sends no mail.',
      none: 'Choose at least one. To stop alerts for a while, use Mute instead.',
      unknown: 'Not in the catalog, so nobody would be told',
    },
    state: {
      title: 'Pause and archive',
      name: { active: 'Active', paused: 'Paused', archived: 'Archived' },
      active: 'Active: refreshes run on schedule.',
      paused: 'Paused: no scheduled refreshes run, so the data gets older.',
      archived: 'Archived: no scheduled refreshes run, and no alerts are sent.',
    },
    outside: {
      schedule: { enabled: 'Expect refreshes on a schedule' },
      preview: {
        title: 'Next expected runs',
        manual:
          'No schedule is set here. The tool or job decides when to refresh.',
        upstream:
          'A refresh is expected once everything upstream has refreshed.',
        stopped:
          'These runs are not expected while it is paused or archived, or while its plan has lapsed.',
      },
      state: {
        active: 'Active: the portal expects refreshes on schedule.',
        paused:
          'Paused: the portal neither expects nor starts refreshes. This does not stop the tool or job that runs them.',
        archived:
          'Archived: the portal expects no refreshes and sends no alerts. This does not stop the tool or job that runs them.',
      },
    },
    keys: {
      title: 'Keys',
      note: 'Keys are for use outside the portal. Each has one purpose, and works only for this entity.',
      none: 'No keys yet. A data key lets a script or a spreadsheet read the latest good data, and a status page or a badge shows the verdict in a BI tool or a wiki.',
      noneOf: {
        pushed:
          'No keys yet. A ping key lets a cron job say that it ran, a report key lets a job send its progress and row counts, and a status page or a badge shows the verdict in a BI tool or a wiki.',
        watched:
          'No keys yet. A status page or a badge shows the verdict in a BI tool or a wiki.',
      },
      purpose: {
        data: 'Data key',
        status: 'Status page',
        badge: 'Badge',
        ping: 'Ping key',
        report: 'Report key',
      },
      create: {
        data: 'New data key',
        status: 'New status page',
        badge: 'New badge',
        ping: 'New ping key',
        report: 'New report key',
      },
      createFailed: 'No key was made',
      name: '{{purpose}} ending in {{hint}}',
      created: 'Made by {{user}} {{age}}',
      used: 'Last used {{age}}',
      unused: 'Never used',
      once: 'Copy this now: it is not shown again',
      key: 'Key',
      url: 'Image address',
      curl: 'With curl',
      crontab: 'In a crontab, after your command and &&',
      pingUrl: 'Ping address',
      pingHint:
        'Add /start to the address when the job begins, and /fail when it fails.',
      reportHint:
        'Give each run its own id. Reports with the same id update the same run.',
      statusUrl: 'Page address',
      frame: 'HTML to embed it',
      statusHint:
        'Anyone with this address sees the title, the verdict, the owning team and notes marked for readers. It shows no data.',
      markdown: 'Markdown',
      preview: 'Preview',
      badgeAlt: 'Data status',
      copy: 'Copy',
      done: 'Done',
      closeQuestion:
        'Have you copied the key? It works until it is revoked, and cannot be shown again.',
      closeAnyway: 'Yes, close',
      revoke: 'Revoke',
      revokeLabel: 'Revoke: {{name}}',
      revokeQuestion: 'Revoke this key?',
      revokeExplanation:
        '{{name}} stops working at once, wherever it is used. This cannot be undone.',
      revokeFailed: 'The key was not revoked',
    },
  },
} as const;
