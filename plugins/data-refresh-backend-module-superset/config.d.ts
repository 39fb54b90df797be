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
      };
    };
  };
}
