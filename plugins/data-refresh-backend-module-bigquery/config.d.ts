export interface Config {
  dataRefresh?: {
    sources?: {
      [name: string]: {
        /** `bigquery`: the project that runs the queries, and is billed for them. */
        project?: string;
        /**
         * `bigquery`: a service account's JSON key, or `ambient` for the backend's own identity.
         * @deepVisibility secret
         */
        credentials?: string | { [key: string]: string };
        /** `bigquery`: the dataset of names that leave it out. */
        dataset?: string;
        /** `bigquery`: where jobs run, such as `EU`. By default, where their tables are. */
        location?: string;
        /** `bigquery`: the most that one query may bill. By default `10GB`. */
        maximumBytesBilled?: string | number;
        /**
         * `bigquery`: the address of the API, for a private or regional endpoint.
         * @visibility secret
         */
        url?: string;
      };
    };
  };
}
