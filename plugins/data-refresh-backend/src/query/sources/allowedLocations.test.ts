import { locationMatcher } from './allowedLocations';

const REPO = 'url:https://github.com/acme/analytics';
const MAIN = `${REPO}/blob/main/**`;
const AZURE = 'url:https://dev.azure.com/acme/bi/_git/reports';

describe('allowedLocations', () => {
  it.each([
    [MAIN, `${REPO}/blob/main/catalog-info.yaml`],
    [MAIN, `${REPO}/blob/main/.backstage/a/../b%20c.yaml?ref_type=heads#top`],
    [MAIN, 'url:https://GitHub.com:443/acme/analytics/blob/main/a.yaml'],
    [`${REPO}/blob/main/my%20reports/*`, `${REPO}/blob/main/my reports/a.yaml`],
    [
      `${AZURE}?path=**&version=GBmain`,
      `${AZURE}?path=%2Fa%2Fb.yaml&version=GBmain`,
    ],
    ['url:**', `${REPO}/a.yaml`],
    ['file:**', 'file:/srv/.hidden/catalog-info.yaml'],
    ['file:**/examples/**', 'file:/home/a b/.x/examples/dashboards/a.yaml'],
    ['file:C:/catalog/**', 'file:C:\\catalog\\a.yaml'],
    ['looker:*', 'looker:production'],
  ])('%s allows %s', (glob, location) => {
    expect(locationMatcher([glob])(location)).toBe(true);
  });

  it.each([
    [MAIN, `${REPO}/blob/other/a.yaml`],
    [MAIN, `${REPO}/blob/main-2/a.yaml`],
    [MAIN, `${REPO}/blob/main/../other/a.yaml`],
    [MAIN, `${REPO}/blob/main/%2e%2E/other/a.yaml`],
    [MAIN, `${REPO}/blob/main/..%2Fother/a.yaml`],
    [MAIN, `${REPO}/blob/main/..%5Cother/a.yaml`],
    [MAIN, `${REPO}/blob/main/..\\other/a.yaml`],
    [MAIN, `${REPO}/blob/main/%252e%252e/other/a.yaml`],
    [`${REPO}/**`, `${REPO}-fork/blob/main/a.yaml`],
    ['url:https://github.com*/**', 'url:https://github.com@example.com/a.yaml'],
    [`${REPO}/**/bi/*`, `${REPO}/blob/main/a.yaml?/bi/a.yaml`],
    [`${REPO}/**/bi/*`, `${REPO}/blob/main/a.yaml#/bi/a.yaml`],
    [
      `${AZURE}?path=**&version=GBmain`,
      `${AZURE}?path=/a.yaml&version=GBother`,
    ],
    [
      `${AZURE}?path=**&version=GBmain`,
      `${AZURE}?path=/a.yaml&version=GBother&version=GBmain`,
    ],
    [
      `${AZURE}?path=**&version=GBmain`,
      `${AZURE}?path=/a.yaml%26version=GBmain`,
    ],
    [`${AZURE}?path=/bi/**`, `${AZURE}?path=/bi/../a.yaml`],
    [`${AZURE}?path=/bi/**`, AZURE],
    ['file:/srv/catalog/**', 'file:/srv/catalog/../uploads/a.yaml'],
    ['file:**', `${REPO}/a.yaml`],
    ['url:!nothing', `${REPO}/a.yaml`],
    ['url:**', 'url:not a url'],
    ['url:**', ''],
  ])('%s refuses %s', (glob, location) => {
    expect(locationMatcher([glob])(location)).toBe(false);
  });
});
