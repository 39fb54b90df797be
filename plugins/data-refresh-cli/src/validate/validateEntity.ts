import { makeValidator } from '@backstage/catalog-model';
import {
  createDefinitionParser,
  unknownName,
  type Problem,
} from 'backstage-plugin-data-refresh-common/internal';
import { Placeholders } from './Placeholders';

export interface EntityResult {
  /** Its name, if it is a dashboard. */
  name?: string;
  problems: Problem[];
  unchecked?: Problem[];
}

type Fields = Record<string, unknown>;

/** The portal would take such an entity for no dashboard, and say nothing. */
function strayRefresh(entity: Fields, spec: Fields): Problem[] {
  if ('refresh' in entity) {
    return [{ path: 'refresh', message: 'Indent it: it belongs under spec.' }];
  }
  return Object.keys(spec)
    .filter(
      key =>
        key.toLowerCase().startsWith('re') && 'source' in Object(spec[key]),
    )
    .map(key => ({
      path: `spec.${key}`,
      message: unknownName('key', key, ['refresh']),
    }));
}

function envelopeProblems(entity: Fields, name: unknown): Problem[] {
  const problems = ['apiVersion', 'kind']
    .filter(path => typeof entity[path] !== 'string')
    .map(path => ({ path, message: 'A value is required.' }));
  if (!makeValidator().isValidEntityName(name)) {
    problems.push({
      path: 'metadata.name',
      message:
        'Expected up to 63 letters and digits, with -, _ or . between them.',
    });
  }
  return problems;
}

/** Checks one document of a catalog file in `folder`. */
export function validateEntity(value: unknown, folder: string): EntityResult {
  if (typeof value !== 'object' || Array.isArray(value)) {
    const message =
      'Expected an entity, with apiVersion, kind, metadata and spec. Put --- between several.';
    return { problems: [{ path: '', message }] };
  }
  const entity: Fields = Object(value);
  const spec: Fields = Object(entity.spec);
  if (!('refresh' in spec)) {
    return { problems: strayRefresh(entity, spec) };
  }

  const { name, namespace }: Fields = Object(entity.metadata);
  const placeholders = new Placeholders(folder);
  const parsed = createDefinitionParser({
    namespace: String(namespace ?? 'default').toLowerCase(),
    timezone: 'UTC',
  })(placeholders.fill(spec.refresh, 'spec.refresh'), spec);
  return {
    name: String(name ?? ''),
    problems: [
      ...envelopeProblems(entity, name),
      ...placeholders.problems,
      ...(parsed.valid ? [] : parsed.problems).filter(
        ({ path }) => !placeholders.hides(path),
      ),
    ],
    unchecked: placeholders.unchecked,
  };
}
