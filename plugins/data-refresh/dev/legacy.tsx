// `yarn start:legacy`: the plugin in the legacy frontend system, on the example portal's backend.
import '@backstage/cli/asset-types';
import '@backstage/ui/css/styles.css';
import { createApp } from '@backstage/app-defaults';
import { AppRouter, FlatRoutes } from '@backstage/core-app-api';
import {
  Content,
  Page,
  Sidebar,
  SidebarItem,
  SidebarPage,
  SignInPage,
} from '@backstage/core-components';
import {
  CatalogEntityPage,
  CatalogIndexPage,
  EntityLayout,
} from '@backstage/plugin-catalog';
import { RiBookLine, RiHomeLine, RiLoopRightLine } from '@remixicon/react';
import { createRoot } from 'react-dom/client';
import { Route } from 'react-router-dom';
import {
  DataRefreshBanner,
  DataRefreshPage,
  EntityDataRefreshCard,
  EntityDataRefreshContent,
  HomePageDataRefreshCard,
  isDataRefreshAvailable,
} from '../src';

const app = createApp({
  components: {
    SignInPage: props => <SignInPage {...props} providers={['guest']} />,
  },
});

const homePage = (
  <Page themeId="home">
    <Content>
      <HomePageDataRefreshCard />
    </Content>
  </Page>
);

const entityPage = (
  <EntityLayout>
    <EntityLayout.Route path="/" title="Overview">
      <EntityDataRefreshCard />
    </EntityLayout.Route>
    <EntityLayout.Route
      path="/data-refresh"
      title="Data Refresh"
      if={isDataRefreshAvailable}
    >
      <EntityDataRefreshContent />
    </EntityLayout.Route>
  </EntityLayout>
);

const App = app.createRoot(
  <AppRouter>
    <DataRefreshBanner />
    <SidebarPage>
      <Sidebar>
        <SidebarItem icon={() => <RiHomeLine />} to="/" text="Home" />
        <SidebarItem icon={() => <RiBookLine />} to="/catalog" text="Catalog" />
        <SidebarItem
          icon={() => <RiLoopRightLine />}
          to="/data-refresh"
          text="Data Refresh"
        />
      </Sidebar>
      <FlatRoutes>
        <Route path="/" element={homePage} />
        <Route path="/catalog" element={<CatalogIndexPage />} />
        <Route
          path="/catalog/:namespace/:kind/:name"
          element={<CatalogEntityPage />}
        >
          {entityPage}
        </Route>
        <Route path="/data-refresh" element={<DataRefreshPage />} />
      </FlatRoutes>
    </SidebarPage>
  </AppRouter>,
);

createRoot(document.getElementById('root')!).render(<App />);
