import { oneOf, timezoneSchema } from 'backstage-plugin-data-refresh-common';
import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { parseConfig } from '../config/parseConfig';
import { countSchema, type Settings } from '../config/readSettings';
import { allowedLocationsSchema, locationMatcher } from './allowedLocations';
import type { Source, Sources } from './Source';

/** Validates `dataRefresh.sources` against the registered source types. */
export function readSources(
  settings: Settings,
  types: ReadonlyMap<string, QuerySourceType>,
): Sources {
  const sharedKeys = z.looseObject({
    type: oneOf('source type', [...types.keys()]),
    allowedLocations: allowedLocationsSchema,
    maxParallel: countSchema.optional(),
    region: z.string().optional(),
    timezone: timezoneSchema.default(settings.timezone),
  });

  const read = (name: string, input: unknown): Source => {
    const path = ['dataRefresh', 'sources', name];
    const { type, allowedLocations, maxParallel, region, timezone, ...own } =
      parseConfig(sharedKeys, input, path);
    const sourceType = types.get(type)!;
    const ownSettings = parseConfig(sourceType.settingsSchema, own, path);
    return {
      name,
      type: sourceType,
      settings: ownSettings,
      readers: sourceType.readers?.(ownSettings),
      timezone,
      maxParallel,
      allows: locationMatcher(allowedLocations),
    };
  };

  return new Map(
    Object.entries(settings.sources).map(([name, input]) => [
      name,
      read(name, input),
    ]),
  );
}
