// @ts-check

/** @param {import('knex').Knex} knex */
exports.up = async function up(knex) {
  await knex.schema.alterTable('blobs', table => {
    table.text('store_key').comment('Null if the file is in blob_chunks');
  });
};

/** @param {import('knex').Knex} knex */
exports.down = async function down(knex) {
  const outside = await knex('snapshots')
    .join('blobs', 'blobs.id', 'blob_id')
    .whereNotNull('store_key')
    .first('blob_id');
  if (outside) {
    throw new Error(
      'Some snapshots are in object storage, and could not be found again',
    );
  }
  await knex('blobs').whereNotNull('store_key').delete();
  await knex.raw('alter table blobs drop column store_key');
};
