const { once } = require('node:events');
const net = require('node:net');
const { PlainError } = require('./main');

/**
 * Listens for a moment, and returns the port that was given.
 *
 * @param {string} host
 * @param {number} port
 */
async function tryPort(host, port) {
  const server = net.createServer().listen(port, host);
  await once(server, 'listening');
  const address = /** @type {net.AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return address.port;
}

const findFreePort = () => tryPort('127.0.0.1', 0);

/**
 * Checks both loopback addresses, since `localhost` may lead to either.
 *
 * @param {number} port
 * @param {string} variable The environment variable that changes this port
 */
async function requireFreePort(port, variable) {
  for (const host of ['127.0.0.1', '::1']) {
    const error = await tryPort(host, port).catch(cause => cause);
    if (error.code === 'EADDRINUSE') {
      throw new PlainError(
        `Port ${port} is in use. Stop what is using it, or choose another: ${variable}=${port + 1}`,
      );
    }
  }
}

module.exports = { findFreePort, requireFreePort };
