// @ts-check

// A ref can have had several holders, each with a history of its own, and the
// sync notes what the catalog is missing or cannot read.

/** With the type of each. */
const ADDED = {
  set_aside: 'boolean not null default false',
  purged: 'boolean not null default false',
  missing_dependencies: "text not null default '[]'",
  catalog_error: 'text',
  catalog_error_told: 'boolean not null default false',
};

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  for (const [column, type] of Object.entries(ADDED)) {
    await knex.raw(`alter table dashboards add column ?? ${type}`, [column]);
  }
  await knex.schema.alterTable('dashboards', table => {
    table.dropUnique(['entity_ref']);
    table.index(['entity_ref']);
  });
  await knex.raw(
    'create unique index dashboards_holder_index on dashboards (entity_ref) where not set_aside',
  );

  await knex.raw('alter table versions add column hashed_location text');
  await knex.raw(`
    update versions
    set hashed_location = (select location from dashboards where id = dashboard_id)
    where source = 'push'`);

  await knex.raw("delete from marks where name = 'mass_removal_first_seen'");

  await knex.schema.createTable('intermediates', table => {
    table.comment('What the entities between dashboards last depended on');
    table.text('entity_ref').primary();
    table.text('depends_on').notNullable();
  });
};

/**
 * Deletes the history of each earlier holder of a ref.
 *
 * @param {import('knex').Knex} knex
 */
exports.down = async function down(knex) {
  await knex.schema.dropTable('intermediates');
  await knex.raw('alter table versions drop column hashed_location');
  await knex.raw('delete from dashboards where set_aside or purged');
  await knex.raw('drop index dashboards_holder_index');
  await knex.schema.alterTable('dashboards', table => {
    table.dropIndex(['entity_ref']);
    table.unique(['entity_ref']);
  });
  for (const column of Object.keys(ADDED)) {
    await knex.raw('alter table dashboards drop column ??', [column]);
  }
};
