import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { parseAllDocuments } from 'yaml';
import { z } from 'zod';
import { definitionKeys } from './Definition';
import { createDefinitionParser } from './parseDefinition';
import { mapping } from './typed';

const FILE = join(__dirname, '../../definition.schema.json');
const EXAMPLES = join(__dirname, '../../../../examples/dashboards');
const context = { namespace: 'default', timezone: 'UTC' };

/** It describes a whole entity, since that is what an editor has open. */
function generate() {
  const keys = definitionKeys(context);
  const refresh = mapping({ ...keys, source: keys.source.optional() }).meta({
    anyOf: [{ required: ['source'] }, { required: ['claims'] }],
  });
  const entity = z
    .looseObject({
      spec: z.looseObject({ refresh: refresh.optional() }).optional(),
    })
    .meta({ title: 'A catalog entity with a Data Refresh definition' });
  return z.toJSONSchema(entity, {
    io: 'input',
    target: 'draft-7',
    reused: 'ref',
  });
}

if (process.env.UPDATE_SCHEMA) {
  writeFileSync(FILE, `${JSON.stringify(generate(), null, 2)}\n`);
}
const shipped = JSON.parse(readFileSync(FILE, 'utf8'));

describe('definition.schema.json', () => {
  const validate = new Ajv({ strict: false }).compile(shipped);
  const accepts = refresh => validate({ spec: { refresh } });

  it('is what the parser gives (UPDATE_SCHEMA=1 rewrites it)', () => {
    expect(shipped).toEqual(generate());
  });

  it('accepts every valid example', () => {
    const parse = createDefinitionParser(context);
    const entities = readdirSync(EXAMPLES)
      .flatMap(name =>
        parseAllDocuments(readFileSync(join(EXAMPLES, name), 'utf8')),
      )
      .map(document => document.toJS())
      .filter(entity => parse(entity.spec?.refresh).valid);
    expect(entities.length).toBeGreaterThan(10);
    expect(entities.filter(entity => !validate(entity))).toEqual([]);
  });

  it('accepts an entity that is no dashboard, and the least definition', () => {
    expect(validate({ kind: 'Group', spec: { type: 'team' } })).toBe(true);
    expect(accepts({ source: 'push' })).toBe(true);
    expect(accepts({ claims: 'resource:shop/orders' })).toBe(true);
  });

  it.each([
    { shedule: 'manual' },
    { schedule: { evry: '1h' } },
    { datasets: [{ name: 'main', sql: 'select 1', key: 'n' }] },
    { checks: [{ name: 'some', rows: { mn: 1 } }] },
    { source: undefined },
  ])('refuses %j', mistake => {
    expect(accepts({ source: 'shop', ...mistake })).toBe(false);
  });
});
