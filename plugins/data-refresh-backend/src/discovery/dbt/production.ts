// Tells a project's production artifacts from those of a pull request or a developer.
import { quote } from 'backstage-plugin-data-refresh-common/internal';
import picomatch from 'picomatch';
import type { Project } from '../Project';
import type { Build } from './Build';
import type { Outline, OutlineNode } from './Outline';

/** Where a node is, and where production has it if it does. */
interface Placement {
  relation: string;
  expected?: string;
}

/** Snapshots and sources are often in the same schema for every target. */
function movesWithTarget(id: string): boolean {
  return /^(model|seed)\./.test(id);
}

function schemaOf(relation: string): string {
  return relation.slice(0, relation.lastIndexOf('.'));
}

function tableOf(relation: string): string {
  return relation.slice(relation.lastIndexOf('.'));
}

/** Some adapters leave the database out of the names in their SQL. */
function isSame(schema: string, full: string): boolean {
  return `.${full}`.endsWith(`.${schema}`);
}

/** Gives a schema that is not production's, if most models are outside production. A few may simply have moved. */
function findOtherSchema(
  placements: Placement[],
  isProduction: (schema: string, expected?: string) => boolean,
): string | undefined {
  const others = placements.filter(
    ({ relation, expected }) =>
      !isProduction(schemaOf(relation), expected && schemaOf(expected)),
  );
  return others.length > placements.length / 2
    ? schemaOf(others[0].relation)
    : undefined;
}

function findMoved(
  placements: Placement[],
  { nodes }: Outline,
): string | undefined {
  const schemas = [
    ...new Set(
      nodes.flatMap(({ id, relation }) =>
        relation && !id.startsWith('source.') ? schemaOf(relation) : [],
      ),
    ),
  ];
  return findOtherSchema(placements, (schema, expected) =>
    (expected ? [expected] : schemas).some(full => isSame(schema, full)),
  );
}

function inOtherSchema(schema?: string): string | undefined {
  return (
    schema &&
    `It comes from a build in ${quote(schema)}, where production does not have these models. If production is there now, list its schemas in the project's "schemas".`
  );
}

function ownTables({ nodes }: Outline): (OutlineNode & Placement)[] {
  return nodes.filter(
    (node): node is OutlineNode & Placement =>
      !!node.relation && !node.isBorrowed && movesWithTarget(node.id),
  );
}

/** Whether any of some globs matches a `database.schema`, or the schema alone. */
export function schemaMatcher(globs: string[]): (schema: string) => boolean {
  const matches = picomatch(globs, { nocase: true });
  return schema => matches(schema) || matches(schema.split('.').at(-1)!);
}

/** Why a manifest is not production's, by the project's `schemas` or else by the manifest before it. */
export function whyOtherManifest(
  { schemas }: Pick<Project, 'schemas'>,
  outline: Outline,
  before: Outline | null,
): string | undefined {
  const tables = ownTables(outline);
  if (schemas) {
    return inOtherSchema(findOtherSchema(tables, schemaMatcher(schemas)));
  }
  const earlier = before ? ownTables(before) : [];
  if (tables.length === 0 || earlier.length === 0) {
    return undefined;
  }
  const [name, earlierName] = [tables, earlier].map(
    ([{ id }]) => id.split('.')[1],
  );
  if (name !== earlierName) {
    return `It comes from the dbt project ${quote(name)}, and production's is ${quote(earlierName)}. If that was renamed, list its schemas in the project's "schemas".`;
  }
  const known = new Map(earlier.map(node => [node.id, node.relation]));
  const kept = tables.filter(({ id }) => known.has(id));
  const placements = (kept.length > 0 ? kept : tables).map(
    ({ id, relation }) => ({ relation, expected: known.get(id) }),
  );
  return inOtherSchema(findMoved(placements, before!));
}

/** Why results are not of the tables that production's manifest names. */
export function whyOtherTables(
  { relations }: Build,
  outline: Outline,
): string | undefined {
  const known = new Map(outline.nodes.map(node => [node.id, node.relation]));
  const built = (isWanted: (id: string) => boolean): Placement[] =>
    Object.entries(relations).flatMap(([id, [relation]]) =>
      relation && isWanted(id) ? { relation, expected: known.get(id) } : [],
    );
  const tested = outline.nodes.flatMap(({ id, tests, relation: expected }) =>
    tests.flatMap(test => {
      const read = (relations[test] ?? []).filter(
        each =>
          expected &&
          movesWithTarget(id) &&
          tableOf(each) === tableOf(expected),
      );
      const relation = read.find(each => isSame(each, expected!)) ?? read[0];
      return relation ? { relation, expected } : [];
    }),
  );
  const placements = [
    built(movesWithTarget),
    tested,
    built(id => id.startsWith('snapshot.')),
  ].find(some => some.length > 0);
  return inOtherSchema(findMoved(placements ?? [], outline));
}

/**
 * Why results are not of production's target: the project's `target`, or else
 * that of the first results. dbt writes none if the command named none.
 */
export function whyOtherTarget(
  project: Pick<Project, 'target'>,
  { target }: Build,
  learnt: { name?: string } | null,
): string | undefined {
  const isProduction = project.target
    ? target === project.target
    : !learnt ||
      target === learnt.name ||
      /^prod(uction)?$/i.test(target ?? '');
  return target === undefined || isProduction
    ? undefined
    : `It comes from the target ${quote(target)}, which is not production's. If production now uses it, name it in the project's "target".`;
}
