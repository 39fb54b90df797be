export interface Config {
  dataRefresh?: {
    sources?: {
      [name: string]: {
        /**
         * `tableau`: the address of the server or Cloud pod.
         * @visibility secret
         */
        url?: string;
        /** `tableau`: the site's name in URLs. By default, the default site. */
        site?: string;
        /** `tableau`: the name of a personal access token. */
        tokenName?: string;
        /**
         * `tableau`: that token's secret.
         * @visibility secret
         */
        tokenSecret?: string;
      };
    };
  };
}
