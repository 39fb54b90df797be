import { compact, isEmpty, pick, pickBy } from 'lodash';
import type { Listing } from '../../reports/Report';
import { checkName, fingerprint } from '../names';
import {
  isDbt2,
  parseNodeId,
  type Artifact,
  type Manifest,
} from './parseArtifact';

/** The kinds of node that each command takes all of, unless it is given a selection. */
const KINDS_OF_COMMAND: Record<string, string[]> = {
  build: ['model', 'seed', 'snapshot', 'test'],
  run: ['model'],
  seed: ['seed'],
  snapshot: ['snapshot'],
  test: ['test'],
};

const SELECTING_ARGS = [
  'select',
  'models',
  'exclude',
  'selector',
  'selector_name',
  'resource_types',
  'exclude_resource_types',
];

/** These methods compare with an earlier run, so they select other nodes each time. */
const VARYING_METHOD = /\b(state|result|source_status):/;

export function isWorkingCommand(which: string): boolean {
  return Object.hasOwn(KINDS_OF_COMMAND, which);
}

/** What a command was asked to cover. With neither field, that is not known. */
export interface Scope {
  /** It covered every node of these kinds. */
  kinds?: string[];
  /** The same for each command that makes this selection. */
  selection?: string;
}

export function scopeOf(artifact: Artifact): Scope {
  const { which, invocation_command: command, ...args } = artifact.args ?? {};
  // `dbt retry` writes the arguments of the command that it retries.
  const words = command?.split(/\s+/) ?? [which];
  if (
    !which ||
    !isWorkingCommand(which) ||
    !words.includes(which) ||
    words.includes('retry')
  ) {
    return {};
  }

  const given = pickBy(pick(args, SELECTING_ARGS), value => !isEmpty(value));
  if (isEmpty(given)) {
    // dbt 2 never writes its selection, and dbt 1.4 writes no empty one.
    const isKnown =
      'select' in args || (which === 'build' && !isDbt2(artifact));
    return isKnown ? { kinds: KINDS_OF_COMMAND[which] } : {};
  }
  const text = JSON.stringify([which, given, args.indirect_selection]);
  const isNamed = given.selector ?? given.selector_name;
  return VARYING_METHOD.test(text) || (isNamed && args.state)
    ? {}
    : { selection: `dbt selection ${fingerprint(text)}` };
}

function kindOf(id: string): string {
  const { kind } = parseNodeId(id);
  return kind === 'unit_test' ? 'test' : kind;
}

export function groupsOf(id: string, { selection }: Scope = {}): string[] {
  return compact([`dbt ${kindOf(id)}`, selection]);
}

export function testName(id: string): string {
  return checkName('dbt', id.replace(/^test\./, ''));
}

export function freshnessName(id: string): string {
  return checkName('dbt', `freshness of ${id.replace(/^source\./, '')}`);
}

/** The part and the checks that a node can be here. */
function namesOf(id: string): string[] {
  const kind = kindOf(id);
  if (kind === 'test') {
    return [testName(id)];
  }
  return kind === 'source'
    ? [freshnessName(id)]
    : [id, ...(kind === 'model' ? [freshnessName(id)] : [])];
}

function listKinds(kinds: string[], ids: string[], at: number): Listing[] {
  return kinds.map(kind => ({
    group: `dbt ${kind}`,
    at,
    kept: ids.filter(id => kindOf(id) === kind).flatMap(namesOf),
  }));
}

/** What a command shows to exist. Every command runs all hooks, of which only failed ones are parts. */
export function listingsOfResults(
  { metadata, results }: Artifact,
  { kinds = [], selection }: Scope,
): Listing[] {
  const at = metadata.invocation_started_at ?? metadata.generated_at;
  const ids = results
    .filter(({ kind, status }) => kind !== 'operation' || status !== 'success')
    .map(result => result.unique_id);
  return [
    ...listKinds([...kinds, 'operation'], ids, at),
    ...(selection
      ? [{ group: selection, at, kept: ids.flatMap(namesOf) }]
      : []),
  ];
}

export function listingsOfManifest({ metadata, ids }: Manifest): Listing[] {
  return listKinds(
    [...KINDS_OF_COMMAND.build, 'source'],
    ids,
    metadata.generated_at,
  );
}
