// @ts-check

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.alterTable('status', table => {
    table.bigInteger('recovered_at');
    table.bigInteger('unlinked_trouble_at');
  });
  await knex.schema.alterTable('runs', table => {
    table.boolean('read_while_broken').notNullable().defaultTo(false);
  });
  await knex('runs')
    .whereIn(
      'id',
      knex('status').where({ read_while_broken: true }).select('served_run_id'),
    )
    .update({ read_while_broken: true });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.raw('alter table runs drop column read_while_broken');
  await knex.raw('alter table status drop column recovered_at');
  await knex.raw('alter table status drop column unlinked_trouble_at');
};
