import { lazyComponent } from './components/common/loading/lazyComponent';

// What both frontend systems mount. None of it weighs on the portal's first load.

export const Page = lazyComponent(() =>
  import('./components/Page').then(m => m.Page),
);

export const PageWithHeader = lazyComponent(() =>
  import('./components/Page').then(m => m.PageWithHeader),
);

export const EntityTab = lazyComponent(() =>
  import('./components/EntityTab').then(m => m.EntityTab),
);

export const EntityCard = lazyComponent(() =>
  import('./components/EntityCard').then(m => m.EntityCard),
);

export const HomeWidget = lazyComponent(() =>
  import('./components/HomeWidget').then(m => m.HomeWidget),
);
