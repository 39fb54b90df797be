import { makeValidator } from '@backstage/catalog-model';
import { scheduleInputSchema } from 'backstage-plugin-data-refresh-common/internal';
import { range } from 'lodash';
import { Dice } from '../../__testUtils__/model/Dice';
import { item } from '../../__testUtils__/projects';
import { candidateNames, toTag } from './names';
import { createChooser, selectItems } from './select';
import { toEntity } from './toEntity';

describe('names', () => {
  it('are plain where they can be', () => {
    const best = name => candidateNames({ id: '7', name })[0];
    expect(best('stg_Orders')).toBe('stg_orders');
    expect(best(' Café sales (EU) ')).toBe('cafe-sales-eu');
    expect(best('売上')).toBe('7902699b');
    expect(best('x'.repeat(64))).toBe(`${'x'.repeat(54)}-7902699b`);
  });

  it('and tags are valid in the catalog, whatever the text', () => {
    const { isValidEntityName, isValidTag } = makeValidator();
    const dice = new Dice(1);
    for (const id of range(2000).map(String)) {
      const name = range(Number(id) % 90)
        .map(() => dice.pick([...'aZ9_.- /:+#é売\0']))
        .join('');
      expect(
        candidateNames({ id, name }).filter(each => !isValidEntityName(each)),
      ).toEqual([]);
      expect([toTag(name)].filter(tag => tag && !isValidTag(tag))).toEqual([]);
    }
  });
});

describe('filters', () => {
  const items = [
    item('raw', { onlyIfRead: true }),
    item('dates', { onlyIfRead: true, reads: ['raw'] }),
    item('unread', { onlyIfRead: true }),
    item('stg_a', { reads: ['dates', 'stg_b'] }),
    item('stg_b', { reads: ['stg_a'] }),
    item('orders', { reads: ['stg_a'], tags: ['Core Model'] }),
    item('EU / Sales', { reads: ['orders'], type: 'dashboard' }),
  ];
  function select(filters) {
    const choose = createChooser({ exclude: [], ...filters });
    const selected = selectItems(
      new Map(items.map(each => [each, choose(each)])),
      ({ reads = [] }) => items.filter(each => reads.includes(each.name)),
    );
    return Object.fromEntries(
      [...selected].map(([{ name }, read]) => [
        name,
        read.map(each => each.name),
      ]),
    );
  }

  it('keep what another package has only if it is read, also through what is left out', () => {
    expect(select({ exclude: ['STG_*'] })).toEqual({
      raw: [],
      dates: ['raw'],
      orders: ['dates'],
      'EU / Sales': ['orders'],
    });
  });

  it.each([
    [{ include: ['tag:core-model'] }, ['orders', 'dates', 'raw']],
    [{ include: ['id:model.un*'] }, ['unread']],
    [{ include: ['*sales'], exclude: ['dates'] }, ['EU / Sales', 'raw']],
    [{ exclude: ['type:table'] }, ['EU / Sales']],
  ])('%j keep %j', (filters, names) => {
    expect(Object.keys(select(filters))).toEqual(names);
  });
});

describe('an entity', () => {
  const project = {
    name: 'shop',
    source: 'tool',
    owner: 'group:default/data',
    readers: [],
    schedule: { every: '1d' },
    schedules: { Hourly: { every: '1h' } },
  };
  const entityOf = fields =>
    toEntity(
      project,
      item('orders', fields),
      { name: 'orders', owner: project.owner, dependsOn: [], paused: false },
      input => scheduleInputSchema('UTC').safeParse(input).data,
    );
  const watched = { kind: 'watched', target: { id: 1 } };

  it.each([
    [{}, { every: '1d' }, undefined],
    [{ tags: ['hourly'] }, { every: '1h' }, undefined],
    [
      { tags: ['hourly'], schedule: { every: '5m' } },
      { every: '5m' },
      undefined,
    ],
    [{ refresh: watched }, undefined, undefined],
    [{ refresh: watched, tags: ['hourly'] }, { every: '1h' }, undefined],
    [{ refresh: { kind: 'static' }, tags: ['hourly'] }, undefined, 'none'],
    [
      { refresh: { kind: 'static' }, schedule: { every: '5m' } },
      { every: '5m' },
      undefined,
    ],
    [
      { refresh: { kind: 'live' }, schedule: { every: '5m' } },
      undefined,
      'upstream',
    ],
  ])(
    'with %j has the schedule %j and the deadline %s',
    (fields, schedule, deadline) => {
      const { refresh } = entityOf(fields).spec;
      expect([refresh.schedule, refresh.deadline]).toEqual([
        schedule,
        deadline,
      ]);
    },
  );

  it('gives the catalog no placeholder to fill, and no link that runs a script', () => {
    const { metadata, spec } = entityOf({
      schedule: { $text: './notes.txt' },
      title: 'A\0B',
      links: ['data:text/html,a', 'no url', 'https://bi.example.com/a b'].map(
        url => ({ url }),
      ),
    });
    expect(spec.refresh.schedule).toBe('{"$text":"./notes.txt"}');
    expect(metadata).toMatchObject({
      title: 'AB',
      links: [{ url: 'https://bi.example.com/a%20b' }],
    });
  });
});
