import { createApp } from '@backstage/frontend-defaults';
import catalogPlugin from '@backstage/plugin-catalog/alpha';
import homePlugin from '@backstage/plugin-home/alpha';
import orgPlugin from '@backstage/plugin-org/alpha';
import userSettingsPlugin from '@backstage/plugin-user-settings/alpha';
import dataRefreshPlugin from 'backstage-plugin-data-refresh/alpha';
import { homeModule } from './home';
import { sidebarModule } from './sidebar';

export const app = createApp({
  features: [
    catalogPlugin,
    dataRefreshPlugin,
    homePlugin,
    orgPlugin,
    userSettingsPlugin,
    homeModule,
    sidebarModule,
  ],
});
