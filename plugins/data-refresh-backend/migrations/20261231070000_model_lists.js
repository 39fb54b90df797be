// @ts-check

// `target.models` is no longer part of the hash of a pushed dashboard's version.

const { createHash } = require('node:crypto');

/**
 * Gives each pushed dashboard's present version the hash of another form of its target.
 *
 * @param {import('knex').Knex} knex
 * @param {(target: Record<string, unknown>) => unknown} hashedPartOf
 */
async function rehash(knex, hashedPartOf) {
  const versions = await knex('versions')
    .join('dashboards', 'dashboards.id', 'versions.dashboard_id')
    .join('status', 'status.dashboard_id', 'versions.dashboard_id')
    .where('versions.source', 'push')
    .whereRaw('versions.number = status.version')
    .whereNotNull('dashboards.target')
    .select('versions.*', 'dashboards.target');
  for (const version of versions) {
    const { dashboard_id, number, datasets, target } = version;
    const hashed = [
      version.source,
      JSON.parse(datasets),
      hashedPartOf(JSON.parse(target)),
      version.hashed_location ?? false,
    ];
    const hash = createHash('sha256')
      .update(JSON.stringify(hashed))
      .digest('base64url');
    // An earlier version without a list must not take the present one's place.
    await knex('versions').where({ dashboard_id, hash }).update({ hash: '' });
    await knex('versions').where({ dashboard_id, number }).update({ hash });
  }
}

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await rehash(knex, ({ models, ...rest }) => (rest.job ? rest : undefined));
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  await rehash(knex, target => target);
};
