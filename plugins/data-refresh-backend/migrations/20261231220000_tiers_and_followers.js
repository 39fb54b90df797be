// @ts-check

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.alterTable('dashboards', table => {
    table.integer('tier');
    table.text('runbook');
  });
  await knex.schema.alterTable('thread_members', table => {
    table.integer('tier').notNullable().defaultTo(2);
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.raw('alter table thread_members drop column tier');
  await knex.raw('alter table dashboards drop column tier');
  await knex.raw('alter table dashboards drop column runbook');
};
