import { assertError } from '@backstage/errors';
import {
  listOf,
  mapping,
  oneOf,
  PUSH,
  text,
  timezoneSchema,
} from 'backstage-plugin-data-refresh-common/internal';
import {
  SourceError,
  type QuerySourceType,
  type WatchedToolType,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { parseConfig } from '../../platform/config/parse';
import { countSchema, type Settings } from '../../platform/config/readSettings';
import { allowedLocationsSchema, locationMatcher } from './allowedLocations';
import type { PushSource, QueriedSource, Source, Sources } from './Source';

const targetSchema = mapping({
  models: listOf(text).optional(),
  namespace: text.optional(),
  job: text.optional(),
})
  .refine(
    ({ namespace, job }) => (namespace === undefined) === (job === undefined),
    'An OpenLineage job is named by both namespace and job.',
  )
  .optional();

/** The push source has no credentials, so any catalog file may use it. */
function pushSource(timezone: string): PushSource {
  return {
    kind: 'pushed',
    name: PUSH,
    type: { type: PUSH, targetSchema },
    local: true,
    settings: undefined,
    timezone,
    allows: () => true,
  };
}

export type SourceType = QuerySourceType | WatchedToolType;

const addressSchema = text
  .regex(/^(\[[^\]]+]|[^\s:/@]+)(:\d+)?$/, 'Expected a host, or host:port.')
  .transform(address => {
    const [host, port] = address.split(/:(?=\d+$)/);
    return { host, port: port ? Number(port) : undefined };
  });

const queriedKeys = z.looseObject({
  knownAs: listOf(addressSchema).default([]),
});

const watchedKeys = z.looseObject({
  requestsPerMinute: countSchema.default(120),
});

/**
 * The portal cannot see a gateway's settings, and goes on queueing runs for it.
 * The gateway fails those runs with the mistake.
 */
function refusingSource(name: string, mistake: string): QueriedSource {
  return {
    kind: 'queried',
    name,
    local: true,
    settings: undefined,
    timezone: 'UTC',
    allows: () => true,
    type: {
      type: 'misconfigured',
      settingsSchema: z.unknown(),
      driverPath: '',
      secrets: () => [],
      stage: () => Promise.reject(new SourceError('query_error', mistake)),
    },
  };
}

/**
 * Validates `dataRefresh.sources`. A gateway reads only its own sources. A
 * mistake in one source leaves the others working.
 */
export function readSources(
  settings: Settings,
  types: ReadonlyMap<string, SourceType>,
  gateway?: string,
): Sources {
  const sharedKeys = z.looseObject({
    type: oneOf('source type', [...types.keys()]),
    allowedLocations: allowedLocationsSchema,
    maxParallel: countSchema.optional(),
    runner: z.string().min(1).optional(),
    region: z.string().optional(),
    timezone: timezoneSchema.default(settings.timezone),
  });

  const read = (name: string, input: unknown): Source => {
    const path = ['dataRefresh', 'sources', name];
    const {
      type,
      allowedLocations,
      maxParallel,
      region,
      runner,
      timezone,
      ...own
    } = parseConfig(sharedKeys, input, path);
    const refuse = (key: string, why: string): Error =>
      new Error(`Invalid config. ${path.join('.')}${key}: ${why}`);
    if (name === PUSH) {
      throw refuse('', 'This name is taken by the built-in source.');
    }
    const sourceType = types.get(type)!;
    if (runner && ('signIn' in sourceType || sourceType.readers)) {
      throw refuse('.runner', `A ${type} source cannot run on a gateway.`);
    }
    const local = runner === gateway;
    const allows = locationMatcher(allowedLocations);
    const shared = {
      name,
      region,
      runner,
      local,
      timezone,
      maxParallel,
      allows,
    };

    if ('signIn' in sourceType) {
      const { requestsPerMinute, ...rest } = parseConfig(
        watchedKeys,
        own,
        path,
      );
      return {
        ...shared,
        kind: 'watched',
        type: sourceType,
        settings: parseConfig(sourceType.settingsSchema, rest, path),
        requestsPerMinute,
      };
    }
    const { knownAs, ...rest } = parseConfig(queriedKeys, own, path);
    const ownSettings = local
      ? parseConfig(sourceType.settingsSchema, rest, path)
      : undefined;
    return {
      ...shared,
      kind: 'queried',
      type: sourceType,
      settings: ownSettings,
      knownAs,
      readers: sourceType.readers?.(ownSettings),
    };
  };

  const sources = new Map<string, Source>();
  const mistakes = new Map<string, string>();
  const entries = Object.entries(settings.sources).filter(
    ([, input]) => !gateway || Object(input).runner === gateway,
  );
  for (const [name, input] of entries) {
    try {
      sources.set(name, read(name, input));
    } catch (error) {
      assertError(error);
      mistakes.set(name, error.message);
      if (gateway) {
        sources.set(name, refusingSource(name, error.message));
      }
    }
  }
  if (!gateway) {
    sources.set(PUSH, pushSource(settings.timezone));
  }
  return Object.assign(sources, { mistakes });
}
