import {
  parseWithProblems,
  quote,
  type Definition,
  type Problem,
} from 'backstage-plugin-data-refresh-common';
import type { Sources } from '../query/sources/Source';

/** A definition's target, as the type of its source reads it. */
export function parseTarget(
  sources: Sources,
  { source: name = '', target }: Partial<Definition>,
): { value?: Definition['target']; problems?: Problem[] } {
  const source = sources.get(name);
  if (source && source.kind !== 'queried') {
    const { value, problems } = parseWithProblems(
      source.type.targetSchema,
      target,
      ['spec', 'refresh', 'target'],
    );
    return { value: value as Definition['target'], problems };
  }
  const message = `Source ${quote(name)} is queried, so it takes datasets and no target.`;
  return source && target
    ? { problems: [{ path: 'spec.refresh.target', message }] }
    : {};
}
