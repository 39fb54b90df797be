import type { LoggerService } from '@backstage/backend-plugin-api';
import type { Knex } from 'knex';
import type { Changes } from './Changes';
import type { Settings } from './config/readSettings';
import type { Clock } from './time';

/** What every part of one replica works with. */
export interface Context {
  db: Knex;
  clock: Clock;
  logger: LoggerService;
  settings: Settings;
  changes: Changes;
}
