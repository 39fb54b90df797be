import { CATALOG_DEADLINE } from '../../discovery/Discovery';
import { DBT, namesOf, type DiscoveryContext } from '../../discovery/Project';
import {
  countPending,
  findProjectRecords,
  type ProjectRecord,
} from '../../discovery/records';
import { findToolWarnings } from '../../discovery/writeBack/ToolWarnings';
import { fault, ok, warning, type Examined } from './Examined';

export interface ExaminedProject {
  name: string;
  record?: ProjectRecord;
  /** How many of its entities the catalog has yet to take in. */
  pending: number;
  finding: Examined;
}

function judgeProject(
  { projects, clock }: DiscoveryContext,
  { name, record, pending }: Omit<ExaminedProject, 'finding'>,
  warningErrors: Map<string | undefined, string | null>,
): Examined {
  const project = projects.valid.get(name);
  if (!project) {
    const problems = projects.mistaken.get(name)!;
    return fault(
      problems.map(({ path, message }) => `${path}: ${message}`).join(' '),
      'Correct the config and restart. Until then the project keeps its entities, and finds no others.',
    );
  }
  if (record?.error) {
    return fault(
      `Its tool could not be listed. ${record.error}`,
      'Test the source. Nothing is removed meanwhile.',
    );
  }
  const unwritten = project.writeBack && warningErrors.get(project.source);
  if (unwritten) {
    return fault(
      `Its warnings could not all be written. ${unwritten}`,
      'Check what the account may change in the tool. It is tried again every minute.',
    );
  }
  if (!record?.foundAt) {
    return warning(
      'It has found nothing yet.',
      project.type === DBT
        ? `Post a manifest with: data-refresh report project ${name}`
        : "Check that the source's account can see what is in the tool.",
    );
  }
  if (pending > 0 && clock() - record.publishedAt! >= CATALOG_DEADLINE) {
    return fault(
      `The catalog has not taken in ${pending} of its entities.`,
      "Add backstage-plugin-catalog-backend-module-data-refresh to the catalog's backend. If it is there, see the catalog's log.",
    );
  }
  return record.complete
    ? ok('Its last listing was whole.')
    : warning(
        'Its last listing was empty or incomplete, so nothing was removed.',
        'If that lasts, check that nothing in the tool is hidden from the account.',
      );
}

export async function examineProjects(
  context: DiscoveryContext,
): Promise<ExaminedProject[]> {
  const names = namesOf(context.projects);
  const records = await findProjectRecords(context.db, { name: names });
  const pending = await countPending(context.db, names);
  const warnings = await findToolWarnings(context.db);
  const errors = new Map(warnings.map(each => [each.source, each.error]));
  return names.map(name => {
    const facts = {
      name,
      record: records.find(each => each.name === name),
      pending: pending.get(name) ?? 0,
    };
    return { ...facts, finding: judgeProject(context, facts, errors) };
  });
}
