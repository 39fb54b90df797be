import type { WatchedToolType } from 'backstage-plugin-data-refresh-node';
import { AirflowSession } from './AirflowSession';
import {
  settingsSchema,
  targetSchema,
  type AirflowSettings,
  type AirflowTarget,
} from './schemas';
import { signIn } from './signIn';

export const airflowToolType: WatchedToolType<AirflowSettings, AirflowTarget> =
  {
    type: 'airflow',
    settingsSchema,
    targetSchema,
    scheduleIntervalMs: 15 * 60_000,
    secrets: ({ url, username, password }) => [
      new URL(url).hostname,
      username,
      password,
    ],
    signIn: async (settings, http) =>
      new AirflowSession(await signIn(settings, http)),
  };
