const [variable, url] =
  Object.entries(process.env).find(([name]) =>
    /^BACKSTAGE_TEST_DATABASE_POSTGRES\d+_CONNECTION_STRING$/.test(name),
  ) ?? [];

/** A superuser's connection string, if the test command found a server. */
export const postgresUrl = url;

export const postgresMajor = variable?.match(/\d+/)[0];

export const describeWithPostgres = url ? describe : describe.skip;
