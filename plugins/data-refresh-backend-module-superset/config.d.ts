export interface Config {
  dataRefresh?: {
    sources?: {
      [name: string]: {
        /**
         * `superset`: the address of the server.
         * @visibility secret
         */
        url?: string;
        /** `superset`: the user to sign in as. */
        username?: string;
        /**
         * `superset`: that user's password.
         * @visibility secret
         */
        password?: string;
        /** `superset`: who checks the password, `db` or `ldap`. By default, `db`. */
        provider?: string;
        /** `superset`: by a database's name in Superset, the source that it is. */
        databases?: { [name: string]: string };
      };
    };
  };
}
