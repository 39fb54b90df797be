export interface Config {
  dataRefresh?: {
    sources?: {
      [name: string]: {
        /**
         * `trino`: the address of the coordinator.
         * @visibility secret
         */
        url?: string;
        /** `trino`: the user that queries run as. */
        username?: string;
        /**
         * `trino`: that user's password.
         * @visibility secret
         */
        password?: string;
        /**
         * `trino`: a JWT or an OAuth 2.0 access token, in place of a password.
         * @visibility secret
         */
        token?: string;
        /** `trino`: the catalog of tables that are named without one. */
        catalog?: string;
        /** `trino`: the schema of tables that are named without one. */
        schema?: string;
        /** `trino`: the certificate of a private authority, as PEM. */
        ca?: string;
      };
    };
  };
}
