// @ts-check

// The history of verdicts, and what the reliability report needs beside it.

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  /** @param {import('knex').Knex.CreateTableBuilder} table */
  const ofDashboard = table => {
    table.bigIncrements('id');
    table
      .integer('dashboard_id')
      .notNullable()
      .references('dashboards.id')
      .onDelete('CASCADE');
  };

  await knex.schema.createTable('status_changes', table => {
    table.comment('Changes of status that the history has yet to take in');
    ofDashboard(table);
    table.bigInteger('at').notNullable();
    table.bigInteger('stamp').notNullable();
    table.text('before');
    table.text('links_before');
    table.index(['dashboard_id']);
  });

  await knex.schema.createTable('verdict_intervals', table => {
    table.comment('The verdict that each dashboard had, and from when to when');
    ofDashboard(table);
    table.bigInteger('since').notNullable();
    table.bigInteger('until');
    table.text('verdict');
    table.text('counts_as').notNullable();
    table.integer('cause_id');
    table.boolean('own_trouble').notNullable();
    table.boolean('upstream_trouble').notNullable();
    table.index(['dashboard_id', 'until']);
    table.index(['until'], 'verdict_intervals_lost_index', {
      predicate: knex.whereRaw("counts_as <> 'upToDate'"),
    });
  });

  await knex.schema.createTable('monthly_reports', table => {
    table.comment('The months of which each team has been sent its report');
    table.text('team');
    table.text('month');
    table.primary(['team', 'month']);
  });

  await knex.raw(
    'alter table dashboards add column objective double precision',
  );
  await knex.raw('alter table status add column changes_at bigint');
  // Each dashboard's history begins when this deadline is noticed.
  await knex.raw('update status set changes_at = 0');
  await knex.raw(
    'create index incidents_opened_at_index on incidents (opened_at)',
  );
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.raw('drop index incidents_opened_at_index');
  await knex.raw('alter table status drop column changes_at');
  await knex.raw('alter table dashboards drop column objective');
  await knex.raw("delete from marks where name = 'history_until'");
  await knex.schema.dropTable('monthly_reports');
  await knex.schema.dropTable('verdict_intervals');
  await knex.schema.dropTable('status_changes');
};
