import type { WatchedToolType } from 'backstage-plugin-data-refresh-node';
import { AirbyteSession } from './AirbyteSession';
import {
  settingsSchema,
  targetSchema,
  type AirbyteSettings,
  type AirbyteTarget,
} from './schemas';

export const airbyteToolType: WatchedToolType<AirbyteSettings, AirbyteTarget> =
  {
    type: 'airbyte',
    settingsSchema,
    targetSchema,
    scheduleIntervalMs: 15 * 60_000,
    secrets: ({ url, clientId, clientSecret }) => [
      new URL(url).hostname,
      clientId,
      clientSecret,
    ],
    signIn: (settings, http) => AirbyteSession.signIn(settings, http),
  };
