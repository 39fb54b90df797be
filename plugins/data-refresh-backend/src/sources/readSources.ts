import { oneOf, timezoneSchema } from 'backstage-plugin-data-refresh-common';
import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { parseConfig } from '../config/parseConfig';
import { countSchema, type Settings } from '../config/readSettings';
import { allowedLocationsSchema, locationMatcher } from './allowedLocations';
import type { Source, Sources } from './Source';

/** Validates `dataRefresh.sources`. A gateway knows only its own. */
export function readSources(
  settings: Settings,
  types: ReadonlyMap<string, QuerySourceType>,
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
    const sourceType = types.get(type)!;
    const local = runner === gateway;
    const ownSettings = local
      ? parseConfig(sourceType.settingsSchema, own, path)
      : undefined;
    if (runner && sourceType.readers) {
      throw new Error(
        `Invalid config. ${path.join('.')}.runner: A ${type} source cannot run on a gateway.`,
      );
    }
    return {
      name,
      type: sourceType,
      region,
      runner,
      local,
      settings: ownSettings,
      readers: sourceType.readers?.(ownSettings),
      timezone,
      maxParallel,
      allows: locationMatcher(allowedLocations),
    };
  };

  return new Map(
    Object.entries(settings.sources)
      .filter(([, input]) => !gateway || Object(input).runner === gateway)
      .map(([name, input]) => [name, read(name, input)]),
  );
}
