// Takes the place of App.tsx. The test puts the install page's snippets where
// the comments name them.
import { createApp } from '@backstage/app-defaults';
import { AppRouter, FlatRoutes } from '@backstage/core-app-api';
import { SignInPage } from '@backstage/core-components';
import {
  CatalogEntityPage,
  CatalogIndexPage,
  EntityLayout,
} from '@backstage/plugin-catalog';
import { Route } from 'react-router-dom';

const app = createApp({
  components: {
    SignInPage: props => <SignInPage {...props} providers={['guest']} />,
  },
});

const Root = app.createRoot(
  <AppRouter>
    <FlatRoutes>
      <Route path="/home" element={<div>{/* widget */}</div>} />
      <Route path="/catalog" element={<CatalogIndexPage />} />
      <Route
        path="/catalog/:namespace/:kind/:name"
        element={<CatalogEntityPage />}
      >
        <EntityLayout>
          <EntityLayout.Route path="/" title="Overview">
            <div>{/* card */}</div>
          </EntityLayout.Route>
          {/* tab */}
        </EntityLayout>
      </Route>
      {/* page */}
    </FlatRoutes>
  </AppRouter>,
);

export default { createRoot: () => <Root /> };
