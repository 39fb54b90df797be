export interface Config {
  dataRefresh?: {
    sources?: {
      [name: string]: {
        /** `powerbi`: the id or domain of the Entra ID tenant. */
        tenantId?: string;
        /** `powerbi`: the service principal's application id. */
        clientId?: string;
        /**
         * `powerbi`: the service principal's secret.
         * @visibility secret
         */
        clientSecret?: string;
        /** `powerbi`: default `https://api.powerbi.com`. */
        apiUrl?: string;
        /** `powerbi`: default `https://login.microsoftonline.com`. */
        loginUrl?: string;
      };
    };
  };
}
