import {
  durationToMillis,
  formatDuration,
  parseWithProblems,
  quote,
  readsData,
  sourcesOfCheck,
  unknownName,
  type Check,
  type Definition,
  type Problem,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Sources } from '../query/sources/Source';
import type { CatalogContext } from './CatalogContext';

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

function notQueried(name: string): string {
  return `Source ${quote(name)} cannot be queried. Name one that can.`;
}

/** What is wrong with a definition in this portal, though it may be right in another. */
export function problemsWithConfig(
  { sources, channels, settings }: CatalogContext,
  definition: Partial<Definition>,
  location: string,
  { discovered = false, tableChecks = [] as Check[] } = {},
): Problem[] {
  const { source: ownSource, checks = [], alerts, timeout } = definition;
  const { problems = [] } = parseTarget(sources, definition);
  const isOutside = (name = ''): boolean =>
    (sources.get(name)?.kind ?? 'queried') !== 'queried';
  const report = (key: string, message: string): void => {
    problems.push({ path: `spec.refresh.${key}`, message });
  };
  const requireSource = (key: string, name: string): void => {
    const source = sources.get(name);
    if (!source) {
      report(
        key,
        sources.mistakes.has(name)
          ? `The portal's config of source ${quote(name)} has a mistake. An admin can find it with "data-refresh doctor".`
          : unknownName('source', name, [...sources.keys()]),
      );
    } else if (!source.allows(location)) {
      report(
        key,
        `This entity comes from ${location || 'no known location'}, which is not among the allowedLocations of source ${quote(name)}.`,
      );
    }
  };

  if (ownSource !== undefined) {
    // A project's config names its source, and so allows watching it, but not starting its runs.
    if (!discovered || !sources.has(ownSource)) {
      requireSource('source', ownSource);
    } else if (definition.trigger) {
      requireSource('trigger', ownSource);
    }
    checks.forEach((check, index) =>
      sourcesOfCheck(check, ownSource)
        .filter(({ name }) => name !== ownSource)
        .forEach(({ key, name }) =>
          requireSource(`checks[${index}].${key}`, name),
        ),
    );
  }
  checks.forEach((check, index) => {
    sourcesOfCheck(check, ownSource ?? '')
      .filter(({ name }) => isOutside(name))
      .forEach(({ key, name }) =>
        report(`checks[${index}].${key}`, notQueried(name)),
      );
    // What a run waits for, and both sides of a comparison, share one process.
    const withRun = check.blocking || readsData(check);
    const names = [
      ...sourcesOfCheck(check, ownSource ?? '').map(({ name }) => name),
      ...(withRun ? [ownSource ?? ''] : []),
    ];
    if (new Set(names.map(name => sources.get(name)?.runner)).size > 1) {
      report(
        `checks[${index}]`,
        `It needs sources ${names.map(quote).join(' and ')} at once, and no runner can reach them all.`,
      );
    }
  });

  tableChecks.forEach(({ source: name, project }, index) => {
    const key = `tables[${index}].source`;
    if (name === undefined || project) {
      return;
    }
    requireSource(key, name);
    if (isOutside(name)) {
      report(key, notQueried(name));
    }
  });

  const requireRoutes = (key: string, routes: string[] = []): void =>
    routes
      .flatMap(route => channels.refusalOf(route, location) ?? [])
      .forEach(message => report(key, message));
  requireRoutes('alerts.to', alerts?.to);
  requireRoutes('alerts.escalate.to', alerts?.escalate?.to);
  checks.forEach((check, index) =>
    requireRoutes(`checks[${index}].alerts.to`, check.alerts?.to),
  );

  if (
    timeout &&
    !isOutside(ownSource) &&
    durationToMillis(timeout) > settings.timeout
  ) {
    report(
      'timeout',
      `Must be at most ${formatDuration(settings.timeout)}, this portal's limit.`,
    );
  }
  return problems;
}
