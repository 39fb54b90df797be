import {
  noTargetSchema,
  type WatchedToolType,
} from 'backstage-plugin-data-refresh-node';
import { settingsSchema, type SupersetSettings } from './schemas';
import { SupersetApi } from './SupersetApi';
import { SupersetSession } from './SupersetSession';

export const supersetToolType: WatchedToolType<SupersetSettings, never> = {
  type: 'superset',
  settingsSchema,
  targetSchema: noTargetSchema,
  secrets: ({ url, username, password }) => [
    new URL(url).hostname,
    username,
    password,
  ],
  signIn: async (settings, http) =>
    new SupersetSession(await SupersetApi.signIn(settings, http), settings),
};
