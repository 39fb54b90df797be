import {
  PROXY_VARIABLES,
  type QuerySourceType,
} from 'backstage-plugin-data-refresh-node';
import { dialect } from './dialect';
import { settingsSchema, type BigQuerySettings } from './settings';

/** Where Google's client looks for Application Default Credentials. */
const IDENTITY_VARIABLES = [
  'GOOGLE_APPLICATION_CREDENTIALS',
  'GOOGLE_CLOUD_QUOTA_PROJECT',
  'GCE_METADATA_HOST',
  'METADATA_SERVER_DETECTION',
  'CLOUDSDK_CONFIG',
  'HOME',
  'APPDATA',
];

/** The `bigquery` source type. */
export const bigquerySourceType: QuerySourceType<BigQuerySettings> = {
  type: 'bigquery',
  settingsSchema,
  driverPath:
    require.resolve('backstage-plugin-data-refresh-backend-module-bigquery/driver'),
  dialect,
  environment: ({ credentials }) => [
    ...PROXY_VARIABLES,
    ...(credentials === 'ambient' ? IDENTITY_VARIABLES : []),
  ],
  address: ({ project }) => ({ host: 'bigquery', database: project }),
  secrets: ({ project, credentials }) =>
    credentials === 'ambient'
      ? [project]
      : [project, credentials.client_email, credentials.private_key],
};
