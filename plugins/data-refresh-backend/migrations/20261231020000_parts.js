// @ts-check

// Each part of a refresh that runs elsewhere gets a state of its own. That state
// is worked out from the runs that are marked as deciding, and from `endings`.

/** The group of each reported check, by its name. A test's name starts with its package and a dot. */
const GROUPS = [
  ['dbt: freshness of %', 'dbt source'],
  ['dbt: %.%', 'dbt test'],
  ['OpenLineage: %', 'OpenLineage'],
];

const HIDDEN_FAILURE = JSON.stringify({
  class: 'external',
  reason: 'A stream failed in the tool that runs the refresh.',
});

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('endings', table => {
    table.comment('What shows that reported parts and tests no longer count');
    table
      .integer('dashboard_id')
      .notNullable()
      .references('dashboards.id')
      .onDelete('CASCADE');
    table.integer('version').notNullable();
    table.text('subject').notNullable();
    table.bigInteger('at').notNullable();
    table.text('kept').notNullable();
    table.primary(['dashboard_id', 'version', 'subject']);
  });
  await knex.raw('alter table status add column worst_parts text');
  await knex.raw('alter table status add column last_good_run_id bigint');
  await knex.raw(
    'alter table runs add column decides boolean not null default false',
  );
  await knex.raw(
    'create index runs_deciding_index on runs (dashboard_id, version) where decides = true',
  );

  await knex.raw(
    "update status set last_good_run_id = served_run_id where kind <> 'queried'",
  );

  // For each target, the last good run decides, and those that failed after it.
  await knex.raw(`
    update runs set decides = true
    where outside_id is not null and status in ('succeeded', 'failed')
      and not exists (
        select 1 from runs later
        where later.dashboard_id = runs.dashboard_id
          and later.version = runs.version
          and later.outside_id is not null
          and later.queued_at > runs.queued_at
          and later.status = 'succeeded'
          and later.streams not like '%"state":"failed"%')`);

  // A run that was stored as good despite a failed stream has failed.
  await knex.raw(
    `update runs set status = 'failed', failure = ?
     where decides and status = 'succeeded' and streams like '%"state":"failed"%'`,
    [HIDDEN_FAILURE],
  );
  await knex.raw(`
    update status set
      failures = failures + 1,
      failing_since = last_success_at,
      failed_run_id = coalesce(failed_run_id, served_run_id),
      review_at = 0
    where exists (
      select 1 from runs where id = served_run_id and runs.status = 'failed')`);

  for (const [start, group] of GROUPS) {
    await knex.raw(
      `update checks set definition = ? || substr(definition, 2)
       where name like ? and definition like '{"name":%"rule":{"kind":"reported"}%'`,
      [`{"groups":["${group}"],`, start],
    );
  }
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.raw('drop index runs_deciding_index');
  await knex.raw('alter table runs drop column decides');
  await knex.raw('alter table status drop column last_good_run_id');
  await knex.raw('alter table status drop column worst_parts');
  await knex.schema.dropTable('endings');
};
