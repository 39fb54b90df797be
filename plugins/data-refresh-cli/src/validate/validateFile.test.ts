import { createMockDirectory } from '@backstage/backend-test-utils';
import { invoke } from '../__testUtils__/invoke';

const GOOD = `apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: revenue
spec:
  type: dashboard
  refresh:
    source: shop
    schedule: { every: 1h }
    datasets:
      - name: main
        sql: select 1
`;
const withSql = sql => GOOD.replace('select 1', sql);

describe('validate', () => {
  const directory = createMockDirectory();
  const validate = (content, ...flags) => {
    directory.setContent({ 'a.yaml': content, 'q.sql': 'select 2' });
    return invoke(['validate', directory.resolve('a.yaml'), ...flags]);
  };

  it.each([
    ['a plain file', GOOD],
    ['a file from Windows', `\uFEFF${GOOD.replaceAll('\n', '\r\n')}`],
    ['other and empty documents', `kind: Group\n---\n${GOOD}---\n`],
    ['a query in a file beside it', withSql('{ $text: ./q.sql }')],
  ])('accepts %s', async (_, content) => {
    expect(await validate(content)).toMatchObject({
      code: 0,
      out: expect.stringContaining('1 dashboard and 0 mistakes'),
    });
  });

  it.each([
    [
      GOOD.replace('schedule', 'scheduel'),
      '9:5: spec.refresh.scheduel: Unknown key',
    ],
    [
      `${GOOD}---\n${GOOD.replace('1h', 'soon')}`,
      '22:17: spec.refresh.schedule.every',
    ],
    [
      GOOD.replace('        sql: select 1\n', ''),
      '11:9: spec.refresh.datasets[0].sql',
    ],
    [
      `${GOOD}  checks:\n    - { name: few, rows: { max: 1 } }\n`,
      '13:3: spec.checks: Indent it: it belongs under spec.refresh',
    ],
    [GOOD.replace('refresh', 'refesh'), '7:3: spec.refesh'],
    [GOOD.replace('  refresh', 'refresh'), '7:1: refresh: Indent it'],
    [GOOD.replace('revenue', 'Net revenue'), '4:3: metadata.name'],
    [GOOD.replace('    source', '\tsource'), '8:1: Tabs'],
    [
      withSql('{ $text: ./gone.sql }'),
      '12:9: spec.refresh.datasets[0].sql: Could not read',
    ],
    [
      Buffer.from(GOOD, 'utf16le'),
      '1:1: The catalog cannot read this encoding',
    ],
    [
      `# Sales\n${GOOD}`.replaceAll('\n', '\r'),
      '1:1: The catalog does not take CR',
    ],
  ])('places mistake %#', async (content, place) => {
    expect(await validate(content)).toMatchObject({
      code: 1,
      out: expect.stringContaining(`a.yaml:${place}`),
    });
  });

  it('says what only the portal can read', async () => {
    const { code, out } = await validate(
      withSql('{ $text: "https://git.example.com/q.sql" }'),
      '--json',
    );
    expect(code).toBe(0);
    expect(JSON.parse(out)).toMatchObject({
      problems: [],
      unchecked: [{ line: 12 }],
    });
  });

  it('refuses merge keys, as the catalog does', async () => {
    const merged = GOOD.replace('source: shop', '<<: { source: shop }');
    expect((await validate(merged)).code).toBe(1);
  });
});
