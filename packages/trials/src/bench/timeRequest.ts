import { Agent, get } from 'node:http';

// Leaner than `fetch`, whose own cost would flatter every ratio.
const agent = new Agent({ keepAlive: true, maxSockets: 100 });

/** Milliseconds until the whole of a successful reply has arrived. */
export function timeRequest(url: string, token: string): Promise<number> {
  const start = performance.now();
  const headers = { authorization: `Bearer ${token}` };
  return new Promise((resolve, reject) => {
    get(url, { agent, headers }, response =>
      response
        .resume()
        .on('end', () =>
          response.statusCode === 200
            ? resolve(performance.now() - start)
            : reject(new Error(`${url} answered ${response.statusCode}`)),
        ),
    ).on('error', reject);
  });
}
