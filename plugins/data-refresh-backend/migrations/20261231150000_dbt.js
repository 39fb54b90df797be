// @ts-check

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
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('dbt_evidence');
};
