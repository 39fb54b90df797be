import { range } from 'lodash';
import { describeOnEachDatabase } from '../../__testUtils__/databases';

import { column, Table } from './Table';

describeOnEachDatabase('writing rows in bulk', createDatabase => {
  it('keeps every value, and touches only the columns that a row has', async () => {
    const db = await createDatabase();
    await db.schema.createTable('things', table => {
      table.bigInteger('id').primary();
      table.text('order');
      table.text('tags');
      table.boolean('done');
    });
    const table = new Table('things', {
      id: column.number,
      order: column.text.orNull,
      tags: column.json(),
      done: column.flag,
    });
    const things = range(600).map(n => ({
      id: 2 ** 40 + n,
      order: `?'"\\ ${n} 😀`,
      tags: { nul: '\0', half: '\ud83d' },
      done: n % 2 === 0,
    }));
    expect(await table.insert(db, things, 'id')).toHaveLength(600);

    const changes = [
      { id: things[0].id, order: null },
      { id: things[1].id, order: 'half \ud83d', done: true },
      { id: things[2].id, tags: ['null'] },
    ];
    await table.updateEach(db, 'id', changes);
    expect(await table.read(table.where(db).orderBy('id'))).toEqual([
      { ...things[0], order: null },
      { ...things[1], order: 'half \ufffd', done: true },
      { ...things[2], tags: ['null'] },
      ...things.slice(3),
    ]);
  });
});
