import { createApp } from '@backstage/frontend-defaults';
import catalogPlugin from '@backstage/plugin-catalog/alpha';
import homePlugin from '@backstage/plugin-home/alpha';
import notificationsPlugin from '@backstage/plugin-notifications/alpha';
import orgPlugin from '@backstage/plugin-org/alpha';
import signalsPlugin from '@backstage/plugin-signals/alpha';
import userSettingsPlugin from '@backstage/plugin-user-settings/alpha';
import dataRefreshPlugin from 'backstage-plugin-data-refresh/alpha';
import { homeModule } from './home';
import { sidebarModule } from './sidebar';

export const app = createApp({
  features: [
    catalogPlugin,
    dataRefreshPlugin,
    homePlugin,
    notificationsPlugin,
    orgPlugin,
    signalsPlugin,
    userSettingsPlugin,
    homeModule,
    sidebarModule,
  ],
});
