// @ts-check

/** @param {import('knex').Knex.CreateTableBuilder} table */
function belongsToProject(table) {
  const column = table.text('project').notNullable();
  column.references('projects.name').onDelete('CASCADE');
  return column;
}

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('dbt_evidence', table => {
    table.comment('Results of dbt that may count once target.models is edited');
    table
      .integer('dashboard_id')
      .primary()
      .references('dashboards.id')
      .onDelete('CASCADE');
    table.integer('version').notNullable();
    table.text('evidence').notNullable();
  });
  await knex.schema.createTable('dbt_projects', table => {
    table.comment('What is known of the production builds of a dbt project');
    belongsToProject(table).primary();
    table.text('outline');
    table.text('target');
    table.text('other_builds').notNullable();
    table.bigInteger('revision').notNullable();
    table.bigInteger('delivered_revision').notNullable().defaultTo(0);
  });
  await knex.schema.createTable('dbt_results', table => {
    table.comment('The newest result of each outcome, for each dbt node');
    belongsToProject(table);
    table.text('subject').notNullable();
    table.text('outcome').notNullable();
    table.bigInteger('at').notNullable();
    table.text('result').notNullable();
    table.primary(['project', 'subject', 'outcome']);
  });
  await knex.schema.createTable('dbt_waiting', table => {
    table.comment('Files of dbt results that wait for a manifest');
    belongsToProject(table);
    table.text('hash').notNullable();
    table.bigInteger('at').notNullable();
    table.text('build').notNullable();
    table.primary(['project', 'hash']);
  });
  await knex.schema.createTable('dbt_deliveries', table => {
    table.comment('What each entity of a dbt project was last given');
    table
      .integer('dashboard_id')
      .primary()
      .references('dashboards.id')
      .onDelete('CASCADE');
    table.text('hash').notNullable();
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  for (const name of [
    'deliveries',
    'waiting',
    'results',
    'projects',
    'evidence',
  ]) {
    await knex.schema.dropTable(`dbt_${name}`);
  }
};
