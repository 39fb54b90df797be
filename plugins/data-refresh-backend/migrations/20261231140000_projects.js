// @ts-check

// Projects discover tables, jobs and dashboards, and have keys of their own.

/** With the type of each. */
const ADDED = {
  type: "text not null default 'dashboard'",
  tags: "text not null default '[]'",
  project: 'text',
  item_id: 'text',
  project_owner: 'text',
  claimed: 'boolean not null default false',
};

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  for (const [column, type] of Object.entries(ADDED)) {
    await knex.raw(`alter table dashboards add column ?? ${type}`, [column]);
  }
  await knex.raw(
    'create index dashboards_item_index on dashboards (project, item_id)',
  );

  await knex.schema.createTable('projects', table => {
    table.comment('How far the discovery of each project has come');
    table.text('name').primary();
    table.text('owner').notNullable();
    table.bigInteger('found_at');
    table.bigInteger('listed_at');
    table.boolean('complete').notNullable();
    table.bigInteger('asked_at');
    table.text('error');
    table.text('revision').notNullable();
    table.bigInteger('published_at');
    table.bigInteger('summarised_at');
  });

  await knex.schema.createTable('discovered_items', table => {
    table.comment('What each project has listed, and the entity made of it');
    table.increments('id');
    table
      .text('project')
      .notNullable()
      .references('projects.name')
      .onDelete('CASCADE');
    table.text('item_id').notNullable();
    table.text('item').notNullable();
    table.text('item_hash').notNullable();
    table.boolean('never_on').notNullable();
    table.text('name');
    table.text('entity');
    table.text('entity_hash');
    table.text('declared_hash');
    table.text('claim');
    table.unique(['project', 'item_id']);
  });

  await knex.schema.createTable('project_keys', table => {
    table.text('id').primary();
    table.text('project').notNullable();
    table.text('hash').notNullable().unique();
    table.text('hint').notNullable();
    table.text('created_by').notNullable();
    table.bigInteger('created_at').notNullable();
    table.bigInteger('last_used_at');
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('project_keys');
  await knex.schema.dropTable('discovered_items');
  await knex.schema.dropTable('projects');
  await knex.raw('drop index dashboards_item_index');
  for (const column of Object.keys(ADDED)) {
    await knex.raw('alter table dashboards drop column ??', [column]);
  }
};
