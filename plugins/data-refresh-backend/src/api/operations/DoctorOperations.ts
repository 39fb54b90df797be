import type {
  DoctorReport,
  Finding,
} from 'backstage-plugin-data-refresh-common';
import type { DiscoveryContext } from '../../discovery/Project';
import type { Source } from '../../query/sources/Source';
import type { JobTools } from '../../refresh/runner/Work';
import { requireAdmin } from '../access/authorize';
import type { Caller } from '../access/Caller';
import { examineChannels } from '../doctor/examineChannels';
import { fault, notExamined, type Examined } from '../doctor/Examined';
import { examineProjects } from '../doctor/examineProjects';
import { examineSweep, judgeRunners } from '../doctor/examineReplicas';
import { examineStorage } from '../doctor/examineStorage';
import { judgeConnection, judgePrivileges } from '../doctor/judgeSource';
import { ask } from '../../query/engine/ask';
import type { SourceOperations } from './SourceOperations';

/** The built-in types that sign in nowhere. */
const WITHOUT_ACCOUNT = ['files', 'self'];

const BY_HAND =
  'Check at the source that its account has no more rights than it needs.';

/** Examines the installation, and says what to do about each fault. */
export class DoctorOperations {
  constructor(
    private readonly context: DiscoveryContext,
    private readonly sources: SourceOperations,
    private readonly tools: JobTools,
  ) {}

  async examine(caller: Caller): Promise<DoctorReport> {
    await requireAdmin(caller);
    const findings = [...this.context.sources.mistakes].map(
      ([subject, mistake]): Finding => ({
        area: 'source',
        subject,
        ...fault(mistake, 'Correct the config, and restart the backend.'),
      }),
    );
    // In turn: a test that waited behind a silent source would time out too.
    for (const source of this.context.sources.values()) {
      if (source.kind !== 'pushed') {
        findings.push(...(await this.examineSource(caller, source)));
      }
    }
    for (const { name, finding } of await examineProjects(this.context)) {
      findings.push({ area: 'project', subject: name, ...finding });
    }
    findings.push(
      ...(await examineChannels(this.context)),
      ...judgeRunners((await this.sources.runners(caller)).items),
      await examineSweep(this.context),
      ...(await examineStorage(this.context, this.tools)),
    );
    return { findings };
  }

  private async examineSource(
    caller: Caller,
    source: Source,
  ): Promise<Finding[]> {
    const subject = source.name;
    const connection = await this.sources.test(caller, subject).then(
      test => judgeConnection(source, test),
      error => {
        this.context.logger.error(`Could not test source ${subject}`, error);
        return fault('The test itself failed.', "See the backend's log.");
      },
    );
    const findings: Finding[] = [{ area: 'source', subject, ...connection }];
    if (!WITHOUT_ACCOUNT.includes(source.type.type)) {
      const account =
        connection.state === 'ok'
          ? await this.examineAccount(source)
          : notExamined(
              'Whether it can write is unknown without a connection.',
              BY_HAND,
            );
      findings.push({ area: 'account', subject, ...account });
    }
    return findings;
  }

  private async examineAccount(source: Source): Promise<Examined> {
    if (source.kind !== 'queried' || !source.type.privilegesQuery) {
      return notExamined(
        `Privileges are not read from ${source.type.type} sources.`,
        BY_HAND,
      );
    }
    const { engine, scratch } = this.tools;
    const datasets = [{ name: 'privileges', sql: source.type.privilegesQuery }];
    const result = await scratch.use(directory =>
      ask(engine, directory, { source, datasets, sampleRows: 1 }),
    );
    if (!result.ok) {
      const { detail, class: cause } = result.failure;
      return notExamined(
        `Its privileges could not be read: ${detail ?? cause}`,
        BY_HAND,
      );
    }
    return judgePrivileges(result.datasets[0].sample![0]);
  }
}
