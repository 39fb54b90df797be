// @ts-check

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('readings', table => {
    table.comment('How the dates or numbers of a column of a file are written');
    table.text('source').notNullable();
    table.text('column_key').notNullable();
    table.text('reading').notNullable();
    table.primary(['source', 'column_key']);
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('readings');
};
