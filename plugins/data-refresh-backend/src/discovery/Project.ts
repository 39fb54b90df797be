import { makeValidator } from '@backstage/catalog-model';
import {
  entityRefSchema,
  escalationSchema,
  listOf,
  mapping,
  monitorsSchema,
  objectiveSchema,
  parseWithProblems,
  quote,
  readersSchema,
  routesSchema,
  linkSchema,
  scheduleInputSchema,
  text,
  tierSchema,
  unknownName,
  type Problem,
} from 'backstage-plugin-data-refresh-common/internal';
import { z } from 'zod';
import { millis } from '../platform/config/readSettings';
import {
  allowedLocationsSchema,
  locationMatcher,
} from '../query/sources/allowedLocations';
import type { SourceContext } from '../refresh/SourceContext';
import type { CatalogContext } from '../catalog/CatalogContext';

/** The type of project whose listing is posted. Every other type is that of a watched tool. */
export const DBT = 'dbt';

const { isValidNamespace } = makeValidator();

const projectSchema = ({ settings }: SourceContext) =>
  mapping({
    type: text.transform(type => type.toLowerCase()),
    source: text.optional(),
    owner: entityRefSchema('default'),
    owners: z.record(z.string(), entityRefSchema('default')).default({}),
    readers: readersSchema('default').default([]),
    alerts: mapping({
      to: routesSchema('default').optional(),
      escalate: escalationSchema('default').optional(),
    }).optional(),
    schedule: scheduleInputSchema(settings.timezone).optional(),
    schedules: z
      .record(z.string(), scheduleInputSchema(settings.timezone))
      .default({}),
    tier: tierSchema.optional(),
    tiers: z.record(text, tierSchema).default({}),
    runbook: linkSchema.optional(),
    objective: objectiveSchema.optional(),
    target: text.optional(),
    schemas: listOf(text).optional(),
    monitors: monitorsSchema.default('on'),
    scansPerDay: z.coerce.number().int().min(1).default(500),
    include: listOf(text).optional(),
    exclude: listOf(text).default([]),
    allowedLocations: allowedLocationsSchema.default([]),
    every: millis('10s').prefault('5m'),
    writeBack: z.boolean('Expected true or false').default(false),
  });

/** One valid entry of `dataRefresh.projects`. */
export type Project = z.output<ReturnType<typeof projectSchema>> & {
  /** Also the namespace of its entities. */
  name: string;
  /** Whether a catalog file at that location may claim its items. */
  allows(location: string): boolean;
};

export interface Projects {
  valid: ReadonlyMap<string, Project>;
  /** What is wrong with each of the others. They keep the entities that they have. */
  mistaken: ReadonlyMap<string, Problem[]>;
}

export type DiscoveryContext = CatalogContext & { projects: Projects };

/** The names of all configured projects. */
export function namesOf({ valid, mistaken }: Projects): string[] {
  return [...valid.keys(), ...mistaken.keys()].sort();
}

/** The `backstage.io/managed-by-location` of a project's entities, which no catalog file can have. */
export function locationOf(project: string): string {
  return `data-refresh:${project}`;
}

function problemWithSource(
  { sources }: SourceContext,
  { type, source: name }: Pick<Project, 'type' | 'source'>,
): string | undefined {
  const expected =
    type === DBT
      ? 'A dbt project names the warehouse that it builds in.'
      : `A project that is not of type ${DBT} names a watched tool of its own type, here ${quote(type)}.`;
  if (name === undefined) {
    return type === DBT ? undefined : expected;
  }
  const source = sources.get(name);
  if (sources.mistakes.has(name)) {
    // dbt's results need no warehouse, and would be lost if they were refused.
    return type === DBT
      ? undefined
      : `The config of source ${quote(name)} has a mistake.`;
  }
  if (!source) {
    return unknownName('source', name, [...sources.keys()]);
  }
  const fits =
    type === DBT
      ? source.kind === 'queried'
      : source.kind === 'watched' && source.type.type === type;
  return fits
    ? undefined
    : `Source ${quote(name)} is of type ${source.type.type}. ${expected}`;
}

function problemsWithConfig(
  context: CatalogContext,
  project: Project,
): Problem[] {
  const { name, alerts } = project;
  const at = (key: string, message?: string): Problem[] =>
    message ? [{ path: `dataRefresh.projects.${name}${key}`, message }] : [];
  return [
    ...at(
      '',
      isValidNamespace(name)
        ? undefined
        : "A project's name is a namespace: up to 63 lower-case letters, digits and hyphens.",
    ),
    ...at('.source', problemWithSource(context, project)),
    ...at(
      '.monitors',
      project.monitors === 'scan' &&
        !(project.type === DBT && project.source && project.schemas?.length)
        ? 'Scans need a dbt project with a "source", and the "schemas" that they may read.'
        : undefined,
    ),
    ...at(
      '.writeBack',
      project.writeBack && project.type === DBT
        ? 'dbt has nowhere to show a warning.'
        : undefined,
    ),
    ...Object.entries({
      '.alerts.to': alerts?.to,
      '.alerts.escalate.to': alerts?.escalate?.to,
    }).flatMap(([key, routes = []]) =>
      routes.flatMap(route =>
        at(key, context.channels.refusalOf(route, locationOf(name))),
      ),
    ),
  ];
}

/** Validates `dataRefresh.projects`. A mistake in one project stops nothing else. */
export function readProjects(context: CatalogContext): Projects {
  const schema = projectSchema(context);
  const valid = new Map<string, Project>();
  const mistaken = new Map<string, Problem[]>();
  for (const [name, input] of Object.entries(context.settings.projects)) {
    const path = ['dataRefresh', 'projects', name];
    const { value, problems: typed } = parseWithProblems(schema, input, path);
    const project = value && {
      ...value,
      name,
      allows: locationMatcher(value.allowedLocations),
    };
    const problems = typed ?? problemsWithConfig(context, project!);
    if (problems.length === 0) {
      valid.set(name, project!);
    } else {
      mistaken.set(name, problems);
      const lines = problems.map(each => `${each.path}: ${each.message}`);
      context.logger.error(`Invalid config. ${lines.join(' ')}`);
    }
  }
  return { valid, mistaken };
}
