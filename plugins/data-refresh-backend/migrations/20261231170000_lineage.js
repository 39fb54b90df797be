// @ts-check

// Lineage is joined from table names, and some things are judged by what they read.

const ADDED = [
  ['status', 'deadline', "text not null default 'schedule'"],
  ['status', 'unknown_reads', 'text'],
  ['status', 'failure_explained', 'boolean not null default false'],
  ['dependencies', 'runs', 'boolean not null default false'],
  ['reviews', 'holds_back', 'boolean not null default false'],
  ['thread_members', 'type', "text not null default 'dashboard'"],
];

/** @param {import('knex').Knex.CreateTableBuilder} table */
function oneForEachDashboard(table) {
  table
    .integer('dashboard_id')
    .primary()
    .references('dashboards.id')
    .onDelete('CASCADE');
}

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  for (const [table, column, type] of ADDED) {
    await knex.raw(`alter table ?? add column ?? ${type}`, [table, column]);
  }
  await knex.schema.createTable('search_paths', table => {
    table.comment('The schema in which each source finds some table names');
    table.text('source').primary();
    table.text('schemas').notNullable();
    table.bigInteger('asked_at').notNullable();
  });
  await knex.schema.createTable('reported_tables', table => {
    table.comment('The inputs and outputs that OpenLineage events have named');
    oneForEachDashboard(table);
    table.text('owner');
    table.text('job').notNullable();
    table.text('tables').notNullable();
  });
  await knex.schema.createTable('built_by', table => {
    table.comment('The DAG whose task last posted a result of each model');
    oneForEachDashboard(table);
    table.text('dag').notNullable();
  });
  await knex.schema.createTable('task_builds', table => {
    table.comment('The tasks that have posted the results of a build');
    table.text('dag').notNullable();
    table.text('dag_run').notNullable();
    table.text('task').notNullable();
    table.text('project').notNullable();
    table.bigInteger('attempt').notNullable();
    table.boolean('failed').notNullable();
    table.text('only_for_owner');
    table.bigInteger('posted_at').notNullable();
    table.primary(['dag', 'dag_run', 'task', 'project']);
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  for (const table of [
    'task_builds',
    'built_by',
    'reported_tables',
    'search_paths',
  ]) {
    await knex.schema.dropTable(table);
  }
  for (const [table, column] of ADDED) {
    await knex.raw('alter table ?? drop column ??', [table, column]);
  }
};
