/** A length of time, such as `15m`, `2 hours`, `PT15M` or `{minutes: 15}`. */
type Duration = string | { [unit: string]: number };

export interface Config {
  dataRefresh?: {
    /** Groups and users that hold every role on every dashboard. */
    admins?: string | string[];
    /** The zone of schedules and SQL sessions that name none. Default UTC. */
    timezone?: string;
    catalog?: {
      /** How often the catalog is read. Default 1m. */
      every?: Duration;
    };
    /** How often due slots are looked for. Default 1s. */
    sweepEvery?: Duration;
    /** How late a slot may be and still run. Default 1h. */
    missedAfter?: Duration;
    /**
     * Which affected dashboards an alert names: `all`, or those whose own alerts
     * go to its recipient (`own`). The default is `own` if `permission.enabled`, and otherwise `all`.
     */
    nameAffected?: 'all' | 'own';
    /** Runs at a time on each replica. Default 2. */
    maxParallel?: number;
    /** The longest that a run may take. Default 2h. */
    timeout?: Duration;
    /** The resident memory that one run may use. Default 1GB. */
    memoryLimit?: string;
    /** The most that one run may store. Default 1GB. */
    maxSnapshotSize?: string;
    keep?: {
      /** How many of a dashboard's latest snapshots are kept. Default 30. */
      snapshots?: number;
      /** For how many days each day's last snapshot is kept. Default 35. */
      days?: number;
      /** The most that a dashboard's snapshots may take. Default 2GB. */
      size?: string;
      /** How long runs are kept; a number is days. Default 90d. */
      runs?: number | Duration;
    };
    /** Where the app mounts the plugin's page, for alerts to link to. Default /data-refresh. */
    pagePath?: string;
    heartbeat?: {
      /**
       * Pinged once a minute while sweeps succeed.
       * @visibility secret
       */
      url: string;
    };
    email?: {
      /**
       * An smtp:// or smtps:// URL.
       * @visibility secret
       */
      url: string;
      from: string;
      /** The certificate of a private authority, as PEM text. */
      ca?: string;
      /** Mail goes to these domains alone. */
      allowedDomains: string | string[];
    };
    channels?: {
      [name: string]: {
        /** `slack`, `teams`, `pagerduty`, `webhook`, or a type that a backend module adds. */
        type: string;
        /** Globs over the catalog locations that may use this channel. Default: any. */
        allowedLocations?: string | string[];
        /** @visibility secret */
        url?: string;
        /** @visibility secret */
        routingKey?: string;
        /** @visibility secret */
        secret?: string;
      };
    };
    /** For a group, further routes that get whatever it is told. */
    ownerRoutes?: { [group: string]: string | string[] };
    /** Windows that recur, in which alerts wait. */
    maintenance?: {
      [name: string]: {
        /** When it begins: `times` with any `days`, or `cron`, as in a dashboard's schedule. */
        schedule: {
          times?: string | string[];
          days?: string | string[];
          cron?: string;
          timezone?: string;
          except?: string | string[];
        };
        /** At most 30 days. */
        duration: Duration;
        /** Shown on each dashboard that it covers. */
        reason: string;
        entities?: string | string[];
        sources?: string | string[];
        owners?: string | string[];
      };
    };
    /** For a group, the routes that get its reliability report each month. `owner` is the group itself. */
    monthlyReports?: { [group: string]: string | string[] };
    plans?: {
      [name: string]: {
        /** It covers the dashboards of these owners, and those on these sources. */
        owners?: string | string[];
        sources?: string | string[];
        /** The last day that it covers. */
        until?: string;
        limits?: { runTimePerMonth?: Duration; storage?: string };
        renewUrl?: string;
        /** Routes that get its notices, besides owners and admins. */
        notify?: string | string[];
      };
    };
    /** What to discover. A project's name is the namespace of its entities. */
    projects?: {
      [name: string]: {
        /** Required: `dbt`, or the type of the watched tool that `source` names. */
        type?: string;
        /** The tool to ask, or for `dbt` the warehouse that it builds in. */
        source?: string;
        /** Required: owns whatever has no other owner, and may read the data of all. */
        owner?: string;
        /** For an owner as the tool names it, a group or user. */
        owners?: { [name: string]: string };
        /** Who else may read the data. */
        readers?: string | string[];
        alerts?: {
          to?: string | string[];
          escalate?: { after: string; to: string | string[] };
        };
        /** When posted results are due, as in `spec.refresh.schedule`. */
        schedule?: string | { [key: string]: string | string[] };
        /** The same, for whatever has a tag. */
        schedules?: {
          [tag: string]: string | { [key: string]: string | string[] };
        };
        /** The tier of what has no other, as in `spec.refresh.tier`. Default 2. */
        tier?: number;
        /** Tiers by pattern, as in `include`. Of several that match, the most important counts. */
        tiers?: { [pattern: string]: number };
        /** A link to what to do about trouble, for what names no runbook of its own. */
        runbook?: string;
        /** As in `spec.refresh.objective`, for what names none of its own. */
        objective?: string | number;
        /** `dbt`: the profile's target for production. Default: that of the first results. */
        target?: string;
        /** `dbt`: globs over production's `schema` or `database.schema`. Default: those of the last manifest. */
        schemas?: string | string[];
        /** `dbt` with a `source`: `on` (default) reads only metadata, `scan` measures the tables in `schemas`, `off` does neither. */
        monitors?: 'on' | 'off' | 'scan' | boolean;
        /** With `monitors: scan`: how many scans a day may hold, over all tables. Default 500. */
        scansPerDay?: number;
        /** Globs over names, or `tag:`, `type:`, `owner:` or `id:` and a glob. */
        include?: string | string[];
        exclude?: string | string[];
        /** Globs over the catalog locations that may claim its entities. Default: none. */
        allowedLocations?: string | string[];
        /** How often the tool is asked for what it has. Default 5m. */
        every?: Duration;
        /** Shows trouble in the tool itself, if its module can. Default false. */
        writeBack?: boolean;
      };
    };
    gateway?: {
      /** In a gateway process: the `runner` name whose sources it serves. */
      name: string;
    };
    sources?: {
      [name: string]: {
        /** `postgres`, `mysql`, `files`, `self`, or a type that a backend module adds. */
        type: string;
        /** Globs over the catalog locations that may query this source. */
        allowedLocations: string | string[];
        /** Runs at a time on this source, across all replicas. */
        maxParallel?: number;
        /** For a watched tool: its rate budget, across all replicas. Default 120. */
        requestsPerMinute?: number;
        /** The gateway that alone runs its queries, and holds its credentials. */
        runner?: string;
        /** The `host:port` by which BI tools, Airflow and OpenLineage know this database, if it is not that of `url`. */
        knownAs?: string | string[];
        /** A label for where the source is. */
        region?: string;
        /** The zone of its SQL sessions. Default `dataRefresh.timezone`. */
        timezone?: string;
        /**
         * `postgres`, `mysql`: the connection URL.
         * @visibility secret
         */
        url?: string;
        /**
         * `postgres`, `mysql`: TLS settings.
         * @deepVisibility secret
         */
        ssl?: boolean | string | { [option: string]: string | boolean };
        /** `self`: the groups and users who, with the admins, may read what it yields. */
        readers?: string | string[];
        /** `files`: for each table a path, glob or URL, or `{path, ...options}`. */
        tables?: {
          /**
           * A URL may be signed.
           * @visibility secret
           */
          [table: string]:
            | string
            | {
                /** @visibility secret */
                path: string;
                [option: string]:
                  | string
                  | number
                  | boolean
                  | string[]
                  | { [key: string]: string };
              };
        };
      };
    };
  };
}
