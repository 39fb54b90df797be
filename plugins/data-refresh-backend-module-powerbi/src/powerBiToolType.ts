import type { WatchedToolType } from 'backstage-plugin-data-refresh-node';
import { PowerBiSession } from './PowerBiSession';
import {
  settingsSchema,
  targetSchema,
  type PowerBiSettings,
  type PowerBiTarget,
} from './schemas';

export const powerBiToolType: WatchedToolType<PowerBiSettings, PowerBiTarget> =
  {
    type: 'powerbi',
    settingsSchema,
    targetSchema,
    scheduleIntervalMs: 15 * 60_000,
    secrets: ({ tenantId, clientId, clientSecret }) => [
      tenantId,
      clientId,
      clientSecret,
    ],
    signIn: (settings, http) => PowerBiSession.signIn(settings, http),
  };
