// @ts-check

// The tables of a dbt project are watched in place.

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('scan_counts', table => {
    table.comment('How many scans each project has made on its latest day');
    table.text('project').notNullable();
    table.bigInteger('day').notNullable();
    table.bigInteger('used').notNullable();
    table.primary(['project', 'day']);
  });
  await knex.schema.createTable('model_checksums', table => {
    table.comment('The hash of the SQL that builds each watched dbt model');
    table
      .integer('dashboard_id')
      .primary()
      .references('dashboards.id')
      .onDelete('CASCADE');
    table.text('checksum').notNullable();
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('model_checksums');
  await knex.schema.dropTable('scan_counts');
};
