export interface Config {
  dataRefresh?: {
    sources?: {
      [name: string]: {
        /** `snowflake`: the account identifier, such as `acme-analytics`. */
        account?: string;
        /**
         * `snowflake`: the account's address, if it does not follow from `account`.
         * @visibility secret
         */
        url?: string;
        /** `snowflake`: the user to sign in as. */
        username?: string;
        /**
         * `snowflake`: that user's private key, in PEM.
         * @visibility secret
         */
        privateKey?: string;
        /**
         * `snowflake`: the passphrase of an encrypted private key.
         * @visibility secret
         */
        privateKeyPassphrase?: string;
        /**
         * `snowflake`: a programmatic access token.
         * @visibility secret
         */
        token?: string;
        /** `snowflake`: an OAuth client that signs in with its own credentials. */
        oauth?: {
          tokenUrl: string;
          clientId: string;
          /** @visibility secret */
          clientSecret: string;
          scope?: string;
        };
        /** `snowflake`: the role, which should have only USAGE and SELECT. */
        role?: string;
        /** `snowflake`: the warehouse that runs the queries. */
        warehouse?: string;
        /** `snowflake`: the database of names that leave it out. */
        database?: string;
        /** `snowflake`: the schema of names that leave it out. */
        schema?: string;
      };
    };
  };
}
