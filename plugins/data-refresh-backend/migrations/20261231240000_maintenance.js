// @ts-check

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('maintenance_windows', table => {
    table.comment('Maintenance that someone has planned, until it is over');
    table.increments('id');
    table.bigInteger('starts_at').notNullable();
    table.bigInteger('ends_at').notNullable();
    table.text('reason').notNullable();
    table.text('coverage').notNullable();
    table.text('created_by').notNullable();
  });
  await knex.schema.createTable('maintenance_endings', table => {
    table.comment('The last turn of each recurring window that was ended');
    table.text('name').primary();
    table.bigInteger('starts_at').notNullable();
  });
  await knex.schema.createTable('source_probes', table => {
    table.comment('The last probe of each source that something waited for');
    table.text('source').primary();
    table.text('answer').notNullable();
    table.bigInteger('probed_at').notNullable();
    table.bigInteger('next_at').notNullable();
  });
  await knex.schema.alterTable('status', table => {
    table.text('maintenance');
    table.bigInteger('maintenance_ends_at');
    table.bigInteger('maintenance_ended_at');
  });
  await knex.schema.alterTable('reviews', table => {
    table.boolean('excused').notNullable().defaultTo(false);
    table.boolean('excusing').notNullable().defaultTo(false);
  });
  await knex.raw(
    'create index status_maintenance_index on status (maintenance_ends_at) where maintenance_ends_at is not null',
  );
  await knex.raw(
    'create index status_failing_index on status (dashboard_id) where failures > 0',
  );
  await knex.raw(
    "create index checks_unjudged_index on checks (dashboard_id) where state = 'error'",
  );
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  for (const index of [
    'status_maintenance_index',
    'status_failing_index',
    'checks_unjudged_index',
  ]) {
    await knex.raw('drop index ??', [index]);
  }
  for (const [table, column] of [
    ['reviews', 'excused'],
    ['reviews', 'excusing'],
    ['status', 'maintenance'],
    ['status', 'maintenance_ends_at'],
    ['status', 'maintenance_ended_at'],
  ]) {
    await knex.raw('alter table ?? drop column ??', [table, column]);
  }
  await knex.schema.dropTable('source_probes');
  await knex.schema.dropTable('maintenance_endings');
  await knex.schema.dropTable('maintenance_windows');
};
