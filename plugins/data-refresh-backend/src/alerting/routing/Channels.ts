import {
  oneOf,
  OWNER,
  quote,
  unknownName,
} from 'backstage-plugin-data-refresh-common/internal';
import {
  DeliveryError,
  type AlertChannelType,
  type AlertMessage,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { parseConfig } from '../../platform/config/parse';
import type { Settings } from '../../platform/config/readSettings';
import {
  allowedLocationsSchema,
  locationMatcher,
} from '../../query/sources/allowedLocations';

/** The types that serve a kind of route, and are not named under `channels`. */
const ROUTE_TYPES = ['notifications', 'email'];

interface Channel {
  type: AlertChannelType;
  settings: unknown;
  allows?(location: string): boolean;
}

/** The name of the channel that carries a route. Each sends one message at a time. */
export function laneOf(route: string): string {
  if (route.startsWith('channel:')) {
    return route;
  }
  return route.startsWith('email:') ? 'email' : 'notifications';
}

/** The configured ways to reach people and systems, by route. */
export class Channels {
  private constructor(
    private readonly lanes: ReadonlyMap<string, Channel>,
    private readonly domains: string[],
  ) {}

  static fromSettings(
    settings: Settings,
    types: ReadonlyMap<string, AlertChannelType>,
  ): Channels {
    const lanes = new Map<string, Channel>();
    const add = (
      lane: string,
      typeName: string,
      input: object,
      path: string[],
      globs?: string[],
    ): void => {
      const type = types.get(typeName)!;
      lanes.set(lane, {
        type,
        settings: parseConfig(type.settingsSchema, input, [
          'dataRefresh',
          ...path,
        ]),
        allows: globs && locationMatcher(globs),
      });
    };

    add('notifications', 'notifications', {}, []);
    const { allowedDomains = [], ...email } = settings.email ?? {};
    if (settings.email) {
      add('email', 'email', email, ['email']);
    }

    const sharedKeys = z.looseObject({
      type: oneOf(
        'channel type',
        [...types.keys()].filter(name => !ROUTE_TYPES.includes(name)),
      ),
      allowedLocations: allowedLocationsSchema.optional(),
    });
    for (const [name, input] of Object.entries(settings.channels)) {
      const path = ['channels', name];
      const { type, allowedLocations, ...own } = parseConfig(
        sharedKeys,
        input,
        ['dataRefresh', ...path],
      );
      add(`channel:${name}`, type, own, path, allowedLocations);
    }
    return new Channels(lanes, allowedDomains);
  }

  /** Why a route cannot be used, by a catalog file at `location` if one is given. */
  refusalOf(route: string, location?: string): string | undefined {
    const channel = this.lanes.get(laneOf(route));
    if (route.startsWith('email:')) {
      const domain = route.slice(route.lastIndexOf('@') + 1);
      if (!channel) {
        return 'This portal sends no e-mail: dataRefresh.email is not set.';
      }
      return this.domains.includes(domain)
        ? undefined
        : `${quote(domain)} is not among dataRefresh.email.allowedDomains.`;
    }
    const nameOf = (lane: string): string => lane.slice('channel:'.length);
    if (!channel) {
      const known = [...this.lanes.keys()].filter(lane =>
        lane.startsWith('channel:'),
      );
      return unknownName('channel', nameOf(route), known.map(nameOf));
    }
    return route === OWNER ||
      location === undefined ||
      (channel.allows?.(location) ?? true)
      ? undefined
      : `This entity comes from ${location || 'no known location'}, which is not among the allowedLocations of channel ${quote(nameOf(route))}.`;
  }

  /** What a catalog file at `location` can send to, besides groups and users. */
  openTo(location: string): { channels: string[]; emailDomains: string[] } {
    const channels = [...this.lanes.keys()].filter(
      lane => lane.startsWith('channel:') && !this.refusalOf(lane, location),
    );
    return { channels, emailDomains: this.domains };
  }

  /** Whether a route gets a message for each incident, and no digests. */
  groupsItself(route: string): boolean {
    return this.lanes.get(laneOf(route))?.type.groupsItself ?? false;
  }

  async send(
    route: string,
    message: AlertMessage,
    signal: AbortSignal,
  ): Promise<void> {
    // The config may have changed since the message was written.
    const refusal = this.refusalOf(route);
    if (refusal) {
      throw new DeliveryError(refusal, { permanent: true });
    }
    const { type, settings } = this.lanes.get(laneOf(route))!;
    const recipient = route.startsWith('channel:')
      ? undefined
      : route.replace(/^email:/, '');
    await type.send(settings, message, { recipient, signal });
  }
}
