// @ts-check

// Usage and the findings of reviews move out of `status`, columns that are cheap
// to derive are dropped, and each table is left with one job. The SQL is raw
// because knex would rebuild a SQLite table to drop a column.

/** @type {[string, string][]} */
const RENAMED = [
  ['listings', 'catalog_revision'],
  ['checks_fail_at', 'checks_pass_until'],
  ['watched_until', 'quiet_until'],
  ['has_routed_checks', 'review_on_change'],
];

/** With the type and default that undoing this gives each. */
const DROPPED = {
  run_time_month: 'text',
  run_time: 'bigint not null default 0',
  rows_moved: 'bigint not null default 0',
  bytes_moved: 'bigint not null default 0',
  covering: 'boolean not null default false',
  reviewed_as: "text not null default ''",
  scheduled: 'boolean not null default false',
  switched_off: 'boolean not null default false',
  check_failed_at: 'bigint',
  unknown_at: 'bigint',
};

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  /** @param {import('knex').Knex.CreateTableBuilder} table */
  const oneForEachDashboard = table =>
    table
      .integer('dashboard_id')
      .primary()
      .references('dashboards.id')
      .onDelete('CASCADE');

  await knex.schema.createTable('usage', table => {
    table.comment('Run time in one month, and rows and bytes in all');
    oneForEachDashboard(table);
    table.text('month').notNullable();
    table.bigInteger('run_time').notNullable();
    table.bigInteger('rows').notNullable();
    table.bigInteger('bytes').notNullable();
  });
  await knex.raw(`
    insert into usage
    select dashboard_id, coalesce(run_time_month, ''), run_time, rows_moved, bytes_moved
    from status`);

  await knex.schema.createTable('reviews', table => {
    table.comment('What the last review of incidents found');
    oneForEachDashboard(table);
    table.boolean('covering').notNullable();
    table.boolean('unflagged').notNullable();
    table.boolean('removal_announced').notNullable();
  });
  await knex.raw(`
    insert into reviews
    select dashboard_id, covering, reviewed_as like 'silent%', reviewed_as = 'removed'
    from status where reviewed_as <> ''`);

  for (const [from, to] of RENAMED) {
    await knex.raw('alter table status rename column ?? to ??', [from, to]);
  }
  await knex.raw(`
    update status set
      review_on_change = (review_on_change or open_incidents > 0 or reviewed_as <> ''),
      watch = '{"requests":0,' || substr(watch, 2)`);
  for (const column of Object.keys(DROPPED)) {
    await knex.raw('alter table status drop column ??', [column]);
  }

  await knex.schema.renameTable('nudges', 'review_requests');

  // It held only locks and leases, which are taken again when they are needed.
  await knex.schema.dropTable('source_state');
  await knex.schema.createTable('source_locks', table => {
    table.comment('Locked to claim the runs of a source that has a limit');
    table.text('source').primary();
  });
  await knex.schema.createTable('tool_leases', table => {
    table.comment('The replica that alone talks to each watched tool');
    table.text('source').primary();
    table.text('holder').notNullable();
    table.bigInteger('held_until').notNullable();
    table.text('successor');
  });
};

/**
 * Restores the earlier tables, but not the values that were dropped or moved.
 * To go back to an earlier release, restore a backup.
 *
 * @param {import('knex').Knex} knex
 */
exports.down = async function down(knex) {
  for (const table of ['tool_leases', 'source_locks', 'reviews', 'usage']) {
    await knex.schema.dropTable(table);
  }
  await knex.schema.createTable('source_state', table => {
    table.text('source').primary();
    table.text('watcher');
    table.bigInteger('watcher_until');
    table.text('question');
    table.text('answer');
  });
  await knex.schema.renameTable('review_requests', 'nudges');
  for (const [column, type] of Object.entries(DROPPED)) {
    await knex.raw(`alter table status add column ?? ${type}`, [column]);
  }
  for (const [from, to] of RENAMED) {
    await knex.raw('alter table status rename column ?? to ??', [to, from]);
  }
};
