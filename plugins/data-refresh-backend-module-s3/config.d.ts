export interface Config {
  dataRefresh?: {
    storage?: {
      /** Keeps new snapshots in a bucket. Credentials come from the `aws` config. */
      s3?: {
        bucket: string;
        /** The folder of the files. By default `data-refresh`. */
        prefix?: string;
        /** By default `AWS_REGION`, or `us-east-1` with an `endpoint`. */
        region?: string;
        /** The address of a server other than Amazon's. */
        endpoint?: string;
        /** Whether the bucket is named in the path. By default true with an `endpoint`. */
        forcePathStyle?: boolean;
        /** The entry of `aws.accounts` to use, in place of `aws.mainAccount`. */
        accountId?: string;
      };
    };
  };
}
