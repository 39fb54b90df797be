import type { ConnectionTest } from 'backstage-plugin-data-refresh-common';
import type { Source } from '../../query/sources/Source';
import { fault, notExamined, ok, type Examined } from './Examined';

const REACH = 'Check its host and port, and that the backend can reach them';

const ADVICE: Partial<Record<string, string>> = {
  connection_auth: 'Correct its user name and password',
  connection_unreachable: REACH,
  connection_timeout: REACH,
  ssl_failed: "Check its ssl settings against the server's certificate",
};

export function judgeConnection(
  source: Source,
  test: ConnectionTest,
): Examined {
  if (source.kind === 'queried' && !source.local) {
    return test.ok
      ? notExamined(
          `Only gateway "${source.runner}" can connect to it.`,
          'Refresh one of its dashboards to test the connection.',
        )
      : fault(
          test.message,
          'Start that gateway, with this source in its config.',
        );
  }
  if (test.ok) {
    return ok(test.message);
  }
  const advice = ADVICE[test.failure?.class ?? ''] ?? 'Check its settings';
  return fault(
    [test.message, test.failure?.detail].filter(Boolean).join(' '),
    `${advice}: see dataRefresh.sources.${source.name}.`,
  );
}
