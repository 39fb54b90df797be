// @ts-check

// An incident is a recovery only on evidence, so it keeps what that is judged against.

const RECOVERED = 'It has recovered.';
const CHECK_PASSED = 'The check no longer fails.';
const KINDS = ['invalid', 'switched_off', 'unknown', 'stale', 'upstream'];

/**
 * A failing refresh used to hide its failed checks. They count as announced, so
 * that the upgrade alerts nobody; the next reminder lists them.
 *
 * @param {import('knex').Knex} knex
 * @param {Record<string, any>} row
 */
async function announcedBy(knex, { dashboard_id, announced }) {
  /** @type {string[]} */
  const keys = JSON.parse(announced);
  if (!keys.some(key => key.startsWith('failing:'))) {
    return keys;
  }
  const failed = await knex('checks')
    .where({ dashboard_id, severity: 'error', state: 'failed' })
    .select('name', 'definition');
  const hidden = failed
    .filter(({ definition }) => !JSON.parse(definition).alerts?.to)
    .map(({ name }) => `check:${name}`);
  return [...new Set([...keys, ...hidden])];
}

/**
 * What an open incident has been about, from the keys of the troubles that it announced.
 *
 * @param {Record<string, any>} row
 */
function baselinesOf({ check, announced, since, served_run_id: served }) {
  /** @type {string[]} */
  const keys = check === null ? announced : [`check:${check}`];
  return (keys.length > 0 ? keys : ['failing']).map(key => ({
    ...(key.startsWith('check:')
      ? { kind: 'check', check: key.slice('check:'.length) }
      : { kind: KINDS.includes(key) ? key : 'failing' }),
    servedRunId: served === null ? null : Number(served),
    lastSuccessAt: Number(since),
  }));
}

/** @param {{title: string, lines: string[], dashboard?: object}} message */
function isRecovery({ title, lines, dashboard }) {
  return dashboard
    ? [RECOVERED, CHECK_PASSED].includes(lines[0])
    : !/\d of \d+ dashboards? recovered$/.test(title);
}

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.alterTable('incidents', table => {
    table.boolean('recovered').notNullable().defaultTo(false);
    table.text('baselines').notNullable().defaultTo('[]');
    table.text('explanation');
    table.text('sightings').notNullable().defaultTo('{}');
  });
  await knex.schema.alterTable('reviews', table => {
    table.bigInteger('quiet_since');
  });

  await knex('incidents')
    .whereIn('ending', [RECOVERED, CHECK_PASSED])
    .update({ recovered: true });
  const open = await knex('incidents')
    .join('status', 'status.dashboard_id', 'incidents.dashboard_id')
    .whereNull('closed_at')
    .select('incidents.*', 'served_run_id');
  for (const row of open) {
    const announced = await announcedBy(knex, row);
    await knex('incidents')
      .where({ id: row.id })
      .update({
        announced: JSON.stringify(announced),
        baselines: JSON.stringify(baselinesOf({ ...row, announced })),
      });
  }

  const closings = await knex('deliveries')
    .where({ type: 'recovery' })
    .select('id', 'message');
  for (const row of closings) {
    const message = JSON.parse(row.message);
    if (!isRecovery(message)) {
      const type = 'closed';
      await knex('deliveries')
        .where({ id: row.id })
        .update({ type, message: JSON.stringify({ ...message, type }) });
    }
  }
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await knex('deliveries')
    .where({ type: 'closed' })
    .update({
      type: 'recovery',
      message: knex.raw('replace(message, ?, ?)', [
        '"type":"closed"',
        '"type":"recovery"',
      ]),
    });
  await knex.raw('alter table reviews drop column quiet_since');
  for (const column of ['recovered', 'baselines', 'explanation', 'sightings']) {
    await knex.raw('alter table incidents drop column ??', [column]);
  }
};
