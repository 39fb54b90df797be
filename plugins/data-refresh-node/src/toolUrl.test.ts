import { ToolError } from './ToolError';
import { toolUrl, toolUrlSchema } from './toolUrl';

describe('toolUrl', () => {
  it.each([
    'a/b',
    '../x',
    'a?b#c',
    '%2e%2e',
    '//example.test',
    '\\..\\x',
    '.\t.',
  ])('keeps %j one segment', value => {
    const url = toolUrl('https://tool.test/base/', [value, 'runs'], {
      order: 'a|b',
    });
    expect(url.pathname.split('/').map(decodeURIComponent)).toEqual([
      '',
      'base',
      value,
      'runs',
    ]);
    expect([url.host, url.search]).toEqual(['tool.test', '?order=a%7Cb']);
  });

  it.each(['', '.', '..'])('refuses the segment %j', value => {
    expect(() => toolUrl('https://tool.test', [value])).toThrow(ToolError);
  });
});

describe('toolUrlSchema', () => {
  it.each([
    'hunter2',
    'ftp://hunter2',
    'https://a:hunter2@tool.test',
    'https://tool.test/#/hunter2',
  ])('refuses %s without quoting it', value => {
    const { issues } = toolUrlSchema.safeParse(value).error!;
    expect(JSON.stringify(issues)).not.toContain('hunter2');
  });
});
