// @ts-check

// An incident gains an assignee, a wait for escalation, and a record of notes and of what happened.

const COLUMNS = [
  'assignee',
  'first_acknowledged_at',
  'waiting_since',
  'waited',
  'escalated_at',
];

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.alterTable('incidents', table => {
    table.text('assignee');
    table.bigInteger('first_acknowledged_at');
    table.bigInteger('waiting_since');
    table.bigInteger('waited').notNullable().defaultTo(0);
    table.bigInteger('escalated_at');
    table.index(['closed_at', 'id']);
  });
  await knex.schema.createTable('incident_events', table => {
    table.comment('Notes on an incident, and what happened while it was open');
    table.bigIncrements('id');
    table
      .bigInteger('incident_id')
      .notNullable()
      .references('incidents.id')
      .onDelete('CASCADE')
      .index();
    table.bigInteger('at').notNullable();
    table.text('type').notNullable();
    table.text('actor');
    table.text('text').notNullable();
    table.boolean('for_readers').notNullable();
  });

  await knex('incidents')
    .whereNotNull('acknowledged_at')
    .update({ first_acknowledged_at: knex.ref('acknowledged_at') });
  await knex.raw(
    `insert into incident_events (incident_id, at, type, actor, text, for_readers)
     select id, acknowledged_at, 'acknowledged', acknowledged_by, 'Acknowledged the incident.', false
     from incidents where acknowledged_at is not null`,
  );
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex.schema.dropTable('incident_events');
  await knex.schema.alterTable('incidents', table => {
    table.dropIndex(['closed_at', 'id']);
  });
  for (const column of COLUMNS) {
    await knex.raw('alter table incidents drop column ??', [column]);
  }
};
