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
  await knex.schema.alterTable('incidents', table => {
    table.bigInteger('downstream_at');
  });
  // An upgrade sends no news of incidents that are already open.
  await knex('incidents')
    .whereNull('closed_at')
    .update({ downstream_at: Number.MAX_SAFE_INTEGER });

  await knex.schema.createTable('follows', table => {
    table.comment('Who has asked to hear of incidents that affect a dashboard');
    table
      .integer('dashboard_id')
      .notNullable()
      .references('dashboards.id')
      .onDelete('CASCADE');
    table.text('user_ref').notNullable().index();
    table.text('ownership_refs').notNullable();
    table.boolean('hidden').notNullable();
    table.primary(['dashboard_id', 'user_ref']);
  });

  await knex.schema.createTable('downstream_members', table => {
    table.comment(
      'The incidents of a thread to an owner or follower downstream',
    );
    table
      .bigInteger('thread_id')
      .notNullable()
      .references('threads.id')
      .onDelete('CASCADE');
    table
      .bigInteger('incident_id')
      .notNullable()
      .references('incidents.id')
      .onDelete('CASCADE')
      .index();
    table.text('dashboard_ids').notNullable();
    table.boolean('ended').notNullable();
    table.primary(['thread_id', 'incident_id']);
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('downstream_members');
  await knex.schema.dropTable('follows');
  await knex.raw('alter table incidents drop column downstream_at');
  await knex.raw('alter table thread_members drop column tier');
  await knex.raw('alter table dashboards drop column tier');
  await knex.raw('alter table dashboards drop column runbook');
};
