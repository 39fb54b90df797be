// @ts-check

// `written_at` starts as null, which has the first sweep work out every deadline anew.

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.alterTable('status', table => {
    table.bigInteger('written_at').index();
    table.boolean('follows_no_schedule').notNullable().defaultTo(false);
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.raw('drop index status_written_at_index');
  for (const column of ['written_at', 'follows_no_schedule']) {
    await knex.raw('alter table status drop column ??', [column]);
  }
};
