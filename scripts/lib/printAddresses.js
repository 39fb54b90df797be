// Needs the installed dependencies and a Node that they support, so it runs in
// a process of its own.
const { ConfigSources } = require('@backstage/config-loader');

async function printAddresses() {
  const config = await ConfigSources.toConfig(
    ConfigSources.default({ watch: false }),
  );
  console.log(
    JSON.stringify({
      appUrl: config.getString('app.baseUrl'),
      backendUrl: config.getString('backend.baseUrl'),
      backendPort: config.getNumber('backend.listen.port'),
      // A list in a later file replaces ours.
      takesToken: (
        config.getOptionalConfigArray('backend.auth.externalAccess') ?? []
      ).some(
        entry =>
          entry.getOptionalString('options.subject') === 'example-portal',
      ),
    }),
  );
}

printAddresses().catch(error => {
  console.error(error.message);
  process.exitCode = 1;
});
