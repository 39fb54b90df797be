// `yarn start`: the plugin in the new frontend system, on the example portal's backend.
import '@backstage/cli/asset-types';
import '@backstage/ui/css/styles.css';
import { createApp } from '@backstage/frontend-defaults';
import catalogPlugin from '@backstage/plugin-catalog/alpha';
import homePlugin from '@backstage/plugin-home/alpha';
import { createRoot } from 'react-dom/client';
import dataRefreshPlugin from '../src/alpha';

const app = createApp({
  features: [dataRefreshPlugin, catalogPlugin, homePlugin],
});

createRoot(document.getElementById('root')!).render(app.createRoot());
