// @ts-check

// Times are epoch milliseconds, the one form that SQLite and PostgreSQL agree
// on. Structured values are JSON in text columns.

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.createTable('dashboards', table => {
    table.comment('What the catalog declares');
    table.increments('id');
    table.text('entity_ref').notNullable().unique();
    table.text('name').notNullable();
    table.text('title').notNullable();
    table.text('search_key').notNullable();
    table.text('owner');
    table.text('source');
    table.text('location').notNullable();
    table.text('links').notNullable();
    table.text('readers').notNullable();
    table.text('operators').notNullable();
    table.text('problems').notNullable();
    table.bigInteger('timeout');
    table.text('default_filter');
    table.text('provenance').notNullable();
    table.text('alerts').notNullable();
    table.text('overridable').comment('The values that overrides replace');
    table.text('overrides');
    table.text('target');
    table.text('hash').notNullable().comment('Tells a sync what has changed');
  });

  /** @param {import('knex').Knex.CreateTableBuilder} table */
  const belongsToDashboard = table =>
    table
      .integer('dashboard_id')
      .notNullable()
      .references('dashboards.id')
      .onDelete('CASCADE');

  await knex.schema.createTable('versions', table => {
    table.comment('Each distinct source and datasets of a dashboard');
    belongsToDashboard(table);
    table.integer('number').notNullable();
    table.text('hash').notNullable();
    table.text('source').notNullable();
    table.text('datasets').notNullable();
    table.primary(['dashboard_id', 'number']);
  });

  await knex.schema.createTable('status', table => {
    table.comment('The facts and deadlines that a verdict is read from');
    belongsToDashboard(table).primary();
    table.bigInteger('first_seen_at').notNullable();
    table.bigInteger('removed_at');
    table.boolean('invalid').notNullable();
    table.text('state').notNullable();
    table.text('schedule').notNullable();
    table.boolean('scheduled').notNullable();
    table.bigInteger('grace');
    table.integer('version');
    table.bigInteger('last_slot_at');
    table.bigInteger('next_slot_at');
    table.bigInteger('missed_at');
    table.integer('failures').notNullable();
    table.integer('backoff').notNullable();
    table.bigInteger('retry_at');
    table.integer('run_count').notNullable();
    table.bigInteger('active_run_id');
    table.bigInteger('last_run_id');
    table.bigInteger('last_run_at');
    table.bigInteger('failed_run_id');
    table.bigInteger('served_run_id');
    table.bigInteger('last_success_at');
    table.bigInteger('last_start_at');
    table.bigInteger('upstream_at');
    table.bigInteger('due_since');
    table.boolean('read_while_broken').notNullable();
    table.boolean('run_owed').notNullable();
    table.bigInteger('max_age');
    table.bigInteger('checks_fail_at');
    table.bigInteger('checks_due_at');
    table.bigInteger('check_run_id');
    table.bigInteger('check_failed_at');
    table.bigInteger('next_check_at');
    table.text('kind').notNullable();
    table.boolean('triggered').notNullable();
    table.text('watch');
    table.bigInteger('poll_at');
    table.bigInteger('unknown_at');
    table.boolean('switched_off').notNullable();
    table.text('plan');
    table.bigInteger('lapses_at');
    table.text('run_time_month');
    table.bigInteger('run_time').notNullable();
    table.bigInteger('rows_moved').notNullable();
    table.bigInteger('bytes_moved').notNullable();
    table.bigInteger('failing_since');
    table.bigInteger('watched_until');
    table.bigInteger('catching_up_until');
    table.boolean('has_routed_checks').notNullable();
    table.text('mute');
    table.integer('open_incidents').notNullable();
    table.boolean('covering').notNullable();
    table.text('reviewed_as').notNullable();
    table.bigInteger('review_at').index();
    table.bigInteger('stale_at');
    table.bigInteger('next_run_at').index();
    table.integer('listings').notNullable();
    table
      .bigInteger('stamp')
      .notNullable()
      .index()
      .comment('The transaction that last wrote it');
    // Most rows need none of these, and every run would pay to be in them.
    table.index(['dashboard_id'], 'status_owed_index', {
      predicate: knex.whereRaw('run_owed'),
    });
    for (const column of ['next_check_at', 'poll_at']) {
      table.index([column], undefined, {
        predicate: knex.whereRaw(`${column} is not null`),
      });
    }
  });

  await knex.schema.createTable('dependencies', table => {
    table.comment('Each dashboard and its direct upstreams');
    belongsToDashboard(table);
    table
      .integer('upstream_id')
      .notNullable()
      .references('dashboards.id')
      .onDelete('CASCADE')
      .index();
    table.boolean('cyclic').notNullable().comment('It lies on a cycle');
    table.primary(['dashboard_id', 'upstream_id']);
  });

  await knex.schema.createTable('checks', table => {
    table.comment('Each declared check, and its latest result');
    belongsToDashboard(table);
    table.text('name').notNullable();
    table.integer('position').notNullable();
    table.text('hash').notNullable();
    table.text('definition').notNullable();
    table.text('own_source').notNullable();
    table.text('location').notNullable();
    table.text('severity').notNullable();
    table.bigInteger('max_age');
    table.bigInteger('due_at');
    table.bigInteger('expires_at');
    table.text('state').notNullable();
    table.bigInteger('checked_at');
    table.integer('revision').notNullable();
    table.text('result');
    table.text('history').notNullable();
    table.primary(['dashboard_id', 'name']);
  });

  await knex.schema.createTable('runs', table => {
    table.comment('The queue, and the history');
    table.bigIncrements('id');
    belongsToDashboard(table);
    table.text('purpose').notNullable().comment('Only refreshes are history');
    table.text('kind').notNullable();
    table.text('outside_id');
    table.text('reported').comment('All that another tool has said of it');
    table.text('counting').notNullable();
    table.integer('number').notNullable();
    table.text('status').notNullable();
    table.text('trigger').notNullable();
    table.integer('priority').notNullable().comment('The lowest goes first');
    table.integer('attempt').notNullable();
    table.text('started_by');
    table.text('source').notNullable();
    table.text('location').notNullable().comment('The file that declared it');
    table.integer('version').notNullable();
    table.bigInteger('slot_at');
    table.bigInteger('queued_at').notNullable().index();
    table.bigInteger('started_at');
    table.bigInteger('finished_at');
    table.text('runner');
    table.text('lease');
    table.bigInteger('lease_expires_at');
    table.boolean('cancel_requested').notNullable();
    table.boolean('waived').notNullable();
    table.boolean('restricted').notNullable();
    table.text('stages').notNullable();
    table.text('streams').notNullable();
    table.text('samples').notNullable();
    table.bigInteger('rows');
    table.bigInteger('bytes');
    table.bigInteger('row_delta');
    table.boolean('no_change');
    table.text('warnings').notNullable();
    table.text('failure');
    table.unique(['dashboard_id', 'slot_at']);
    table.unique(['dashboard_id', 'version', 'outside_id'], {
      predicate: knex.whereRaw('outside_id is not null'),
    });
    table.index(['dashboard_id', 'queued_at'], 'runs_outside_order_index', {
      predicate: knex.whereRaw('outside_id is not null'),
    });
    table.index(['dashboard_id', 'id']);
    table.index(['status', 'id']);
    table.index(['priority', 'id'], 'runs_queue_index', {
      predicate: knex.whereRaw(
        "started_at is null and finished_at is null and kind = 'queried'",
      ),
    });
  });

  await knex.schema.createTable('source_state', table => {
    table.comment(
      'Locked to claim runs of a limited source, or to watch a tool',
    );
    table.text('source').primary();
    table.text('watcher').comment('The replica that alone talks to a tool');
    table.bigInteger('watcher_until');
    table.text('question').comment('Asks it for the targets of the tool');
    table.text('answer');
  });

  await knex.schema.createTable('blobs', table => {
    table.comment('Parquet files, each stored once');
    table.bigIncrements('id');
    table.text('hash').index().comment('Null while written or being deleted');
    table.bigInteger('used_at').notNullable();
  });

  await knex.schema.createTable('blob_chunks', table => {
    table.bigInteger('blob_id').notNullable().references('blobs.id');
    table.integer('position').notNullable();
    table.binary('data').notNullable();
    table.primary(['blob_id', 'position']);
  });

  if (knex.client.dialect === 'postgresql') {
    // Parquet is compressed already, and trying again takes longer than storing it.
    await knex.raw('alter table blob_chunks alter data set storage external');
  }

  await knex.schema.createTable('snapshots', table => {
    table.comment('One dataset of a good run');
    belongsToDashboard(table).index();
    table
      .bigInteger('run_id')
      .notNullable()
      .references('runs.id')
      .onDelete('CASCADE');
    table.text('dataset').notNullable();
    table.bigInteger('created_at').notNullable();
    table.text('columns').notNullable();
    table.bigInteger('rows').notNullable();
    table.bigInteger('bytes').notNullable();
    table.text('fingerprint').notNullable();
    table.bigInteger('changed_at').notNullable();
    table.bigInteger('blob_id').notNullable().references('blobs.id').index();
    table.primary(['run_id', 'dataset']);
  });

  await knex.schema.createTable('incidents', table => {
    table.bigIncrements('id');
    belongsToDashboard(table);
    table.text('check').comment('Set for a check that has its own route');
    table.text('key').notNullable();
    table.bigInteger('opened_at').notNullable();
    table.bigInteger('since').notNullable();
    table.bigInteger('closed_at');
    table.text('ending');
    table.boolean('held').notNullable();
    table.bigInteger('healthy_since');
    table.text('causes').notNullable();
    table.text('announced').notNullable();
    table.text('told').notNullable();
    table.boolean('reached_nobody').notNullable();
    table.bigInteger('remind_at');
    table.bigInteger('acknowledged_at');
    table.text('acknowledged_by');
    table.index(['dashboard_id', 'closed_at']);
  });

  await knex.schema.createTable('threads', table => {
    table.comment('The messages to one route about an incident, or several');
    table.bigIncrements('id');
    table.text('route').notNullable();
    table.text('key').notNullable();
    table.text('topic').notNullable();
    table.text('source');
    table.bigInteger('opened_at').notNullable();
    table.bigInteger('joinable_until');
    table.bigInteger('told_at').notNullable();
    table.bigInteger('closed_at').index();
    table.index(['route', 'opened_at']);
  });

  /** @param {import('knex').Knex.CreateTableBuilder} table */
  const belongsToThread = table =>
    table.bigInteger('thread_id').references('threads.id').onDelete('CASCADE');

  await knex.schema.createTable('thread_members', table => {
    belongsToThread(table).notNullable();
    table
      .bigInteger('incident_id')
      .notNullable()
      .references('incidents.id')
      .onDelete('CASCADE')
      .index();
    table.text('line').notNullable().comment('What a digest says of it');
    table.text('ending').comment('Null while it is still a member');
    table.boolean('recovered').notNullable();
    table.primary(['thread_id', 'incident_id']);
  });

  await knex.schema.createTable('deliveries', table => {
    table.comment('The outbox, and its log');
    table.bigIncrements('id');
    belongsToThread(table).index();
    table.text('route').notNullable();
    table.text('lane').notNullable().comment('A channel, sent one at a time');
    table.text('type').notNullable();
    table.text('message').notNullable();
    table.text('state').notNullable();
    table.integer('attempts').notNullable();
    table.text('error');
    table.bigInteger('created_at').notNullable();
    table.bigInteger('next_attempt_at').index();
    table.bigInteger('delivered_at');
  });

  await knex.schema.createTable('nudges', table => {
    table.comment('Asks for a review of incidents without locking a status');
    table.bigIncrements('id');
    table.integer('dashboard_id').notNullable();
  });

  await knex.schema.createTable('plans', table => {
    table.comment('The state of each configured plan');
    table.text('name').primary();
    table.text('suspension');
    table.text('exhausted').comment('The limit that it has used up');
    table.text('noticed').notNullable();
  });

  await knex.schema.createTable('runners', table => {
    table.text('name').primary();
    table.text('gateway');
    table.text('sources').notNullable().comment('Those it can reach');
    table.integer('max_parallel').notNullable();
    table.bigInteger('last_seen_at').notNullable();
  });

  await knex.schema.createTable('keys', table => {
    table.text('id').primary();
    belongsToDashboard(table).index();
    table.text('purpose').notNullable();
    table.text('hash').notNullable().unique();
    table.text('hint').notNullable();
    table.text('trusted_with').notNullable().comment('Restricted sources');
    table.text('created_by').notNullable();
    table.bigInteger('created_at').notNullable();
    table.bigInteger('last_used_at');
  });

  await knex.schema.createTable('activity', table => {
    table.bigIncrements('id');
    table.bigInteger('at').notNullable().index();
    table.text('kind').notNullable();
    table.text('status').notNullable();
    table
      .integer('dashboard_id')
      .references('dashboards.id')
      .onDelete('CASCADE');
    table.text('plan');
    table.text('actor');
    table.text('text').notNullable();
    table.index(['dashboard_id', 'id']);
  });

  await knex.schema.createTable('marks', table => {
    table.comment('Moments that replicas share, such as the last sweep');
    table.text('name').primary();
    table.bigInteger('at').notNullable();
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  for (const table of [
    'marks',
    'activity',
    'keys',
    'runners',
    'plans',
    'nudges',
    'deliveries',
    'thread_members',
    'threads',
    'incidents',
    'snapshots',
    'blob_chunks',
    'blobs',
    'source_state',
    'runs',
    'checks',
    'dependencies',
    'status',
    'versions',
    'dashboards',
  ]) {
    await knex.schema.dropTable(table);
  }
};
