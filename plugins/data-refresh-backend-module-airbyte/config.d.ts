export interface Config {
  dataRefresh?: {
    sources?: {
      [name: string]: {
        /**
         * `airbyte`: the address of the server, or `https://api.airbyte.com/v1`.
         * @visibility secret
         */
        url?: string;
        /** `airbyte`: an application's client id. */
        clientId?: string;
        /**
         * `airbyte`: that application's secret.
         * @visibility secret
         */
        clientSecret?: string;
      };
    };
  };
}
