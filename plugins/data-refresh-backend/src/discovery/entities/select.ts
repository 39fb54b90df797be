import type { Tier } from 'backstage-plugin-data-refresh-common/internal';
import type { DiscoveredItem } from 'backstage-plugin-data-refresh-node';
import { min } from 'lodash';
import picomatch from 'picomatch';
import { toTag } from './names';

const FIELDS: Record<string, (item: DiscoveredItem) => string[]> = {
  name: ({ name }) => [name],
  id: ({ id }) => [id],
  type: ({ type }) => [type],
  owner: ({ owners = [] }) => owners,
  tag: ({ tags = [] }) => [...tags, ...tags.map(toTag)],
};

const PREFIXED = new RegExp(
  `^(${Object.keys(FIELDS).join('|')}):\\s*(.+)$`,
  's',
);

/** Whether an item matches any of the patterns of `include` or `exclude`. */
function itemMatcher(patterns: string[]): (item: DiscoveredItem) => boolean {
  const matchers = patterns.map(pattern => {
    const [, field = 'name', glob = pattern] = PREFIXED.exec(pattern) ?? [];
    // A name is no path, so a star also matches slashes and leading dots.
    const matches = picomatch(glob, { bash: true, dot: true, nocase: true });
    return (item: DiscoveredItem) =>
      FIELDS[field](item).some(value => matches(value));
  });
  return item => matchers.some(matches => matches(item));
}

/** Gives an item the most important of the tiers whose patterns it matches, or else the project's. */
export function createTierFinder(project: {
  tier?: Tier;
  tiers: Record<string, Tier>;
}): (item: DiscoveredItem) => Tier | undefined {
  const rules = Object.entries(project.tiers).map(([pattern, tier]) => ({
    matches: itemMatcher([pattern]),
    tier,
  }));
  return item =>
    min(rules.flatMap(({ matches, tier }) => (matches(item) ? tier : []))) ??
    project.tier;
}

/** `on_demand` is kept only if something that is kept reads it. */
export type Choice = 'kept' | 'on_demand' | 'left_out';

export function createChooser(filters: {
  include?: string[];
  exclude: string[];
}): (item: DiscoveredItem) => Choice {
  const isIncluded = filters.include && itemMatcher(filters.include);
  const isExcluded = itemMatcher(filters.exclude);
  return item => {
    if (isExcluded(item)) {
      return 'left_out';
    }
    if (isIncluded ? isIncluded(item) : !item.onlyIfRead) {
      return 'kept';
    }
    return item.onlyIfRead ? 'on_demand' : 'left_out';
  };
}

/** What is kept, each with the nearest kept things that it reads. Lineage passes through the rest. */
export function selectItems<T>(
  choices: ReadonlyMap<T, Choice>,
  readBy: (item: T) => T[],
): Map<T, T[]> {
  const selected = new Map<T, T[]>();
  // A set's iteration also visits what is added to it meanwhile.
  const kept = new Set(
    [...choices.keys()].filter(item => choices.get(item) === 'kept'),
  );
  for (const item of kept) {
    const reached = new Set(readBy(item));
    const nearest: T[] = [];
    for (const upstream of reached) {
      if (choices.get(upstream) === 'left_out') {
        readBy(upstream).forEach(each => reached.add(each));
      } else if (upstream !== item) {
        nearest.push(upstream);
        kept.add(upstream);
      }
    }
    selected.set(item, nearest);
  }
  return selected;
}
