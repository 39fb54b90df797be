import type { WatchedToolType } from 'backstage-plugin-data-refresh-node';
import {
  settingsSchema,
  targetSchema,
  type TableauSettings,
  type TableauTarget,
} from './schemas';
import { signIn } from './signIn';
import { TableauSession } from './TableauSession';

export const tableauToolType: WatchedToolType<TableauSettings, TableauTarget> =
  {
    type: 'tableau',
    settingsSchema,
    targetSchema,
    secrets: ({ url, tokenName, tokenSecret }) => [
      new URL(url).hostname,
      tokenName,
      tokenSecret,
    ],
    signIn: async (settings, http) =>
      new TableauSession(await signIn(settings, http)),
  };
