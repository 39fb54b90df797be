import { safeLinks } from './links';

describe('safeLinks', () => {
  it.each([
    'https://bi.example.com/arr',
    'HTTP://bi.example.com',
    '/docs/default/resource/arr',
    'reports/arr?tab=1',
  ])('keeps %s', url => {
    expect(safeLinks([{ url }])).toEqual([{ url }]);
  });

  /* eslint-disable no-script-url */
  it.each([
    'javascript:alert(1)',
    ' JavaScript:alert(1)',
    'java\tscript:alert(1)',
    'data:text/html,<p>',
    'file:///reports/arr.html',
    'mailto:finance@example.com',
    'http://',
    '',
  ])('drops %j', url => {
    expect(safeLinks([{ url }])).toEqual([]);
  });
});
