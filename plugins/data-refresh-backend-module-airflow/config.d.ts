export interface Config {
  dataRefresh?: {
    sources?: {
      [name: string]: {
        /**
         * `airflow`: the address of the web or API server.
         * @visibility secret
         */
        url?: string;
        /** `airflow`: the user to sign in as. */
        username?: string;
        /**
         * `airflow`: that user's password.
         * @visibility secret
         */
        password?: string;
      };
    };
  };
}
