// @ts-check

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  /** @param {import('knex').Knex.CreateTableBuilder} table */
  const belongsToSubject = table => {
    table
      .integer('dashboard_id')
      .notNullable()
      .references('dashboards.id')
      .onDelete('CASCADE');
    table.text('subject').notNullable();
  };

  await knex.schema.createTable('monitor_memories', table => {
    table.comment('What the monitors of a dataset or a table have learned');
    belongsToSubject(table);
    table.text('location').notNullable();
    table.text('origins').notNullable();
    table.integer('revision').notNullable();
    table.text('memory').notNullable();
    table.primary(['dashboard_id', 'subject']);
  });
  await knex.schema.createTable('monitor_samples', table => {
    table.comment('What monitors measured in a run, or in a day of the data');
    belongsToSubject(table);
    table.text('per').notNullable();
    table.bigInteger('at').notNullable();
    table.text('content').notNullable();
    table.primary(['dashboard_id', 'subject', 'per', 'at']);
  });
  await knex.schema.alterTable('dashboards', table => {
    table.text('monitors');
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex('checks').where({ position: 500 }).delete();
  await knex.raw('alter table dashboards drop column monitors');
  await knex.schema.dropTable('monitor_samples');
  await knex.schema.dropTable('monitor_memories');
};
