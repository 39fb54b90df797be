// @ts-check

// A project with `writeBack` shows trouble in its own tool.

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('tool_warnings', table => {
    table.comment('The warnings that each tool was last asked to show');
    table.text('source').primary();
    table.text('noticed').notNullable();
    table.bigInteger('asked_at');
    table.text('error');
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('tool_warnings');
};
