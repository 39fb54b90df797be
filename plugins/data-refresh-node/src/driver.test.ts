import { connectionFailure, epochToIso, limitTo } from './driver';

describe('the helpers of a driver', () => {
  it.each([
    ['0', '1970-01-01T00:00:00'],
    ['10000000000', '1970-01-01T00:00:10'],
    ['-1', '1969-12-31T23:59:59.999999999'],
    ['-1500000000', '1969-12-31T23:59:58.5'],
    ['-62135596800000000000', '0001-01-01T00:00:00'],
    ['253402300799000000010', '9999-12-31T23:59:59.00000001'],
  ])('writes %s nanoseconds as %s', (nanoseconds, text) => {
    expect(epochToIso(BigInt(nanoseconds))).toBe(text);
  });

  it.each([
    ['ENOTFOUND', 'connection_unreachable'],
    ['ECONNRESET', 'connection_unreachable'],
    ['ECONNABORTED', 'connection_timeout'],
    ['DEPTH_ZERO_SELF_SIGNED_CERT', 'ssl_failed'],
    ['ERR_TLS_CERT_ALTNAME_INVALID', 'ssl_failed'],
    ['ENOENT', undefined],
    [403, undefined],
  ])('takes a cause with the code %s for %s', (code, failureClass) => {
    const failure = connectionFailure({ code: 401001, cause: { code } });
    expect(failure?.failureClass).toBe(failureClass);
  });

  it('stops waiting at a time-out or an abort', async () => {
    const never = new Promise(() => {});
    const aborted = AbortSignal.abort(new Error('Cancelled'));

    expect(await limitTo(60_000)(Promise.resolve(1))).toBe(1);
    await expect(limitTo(60_000, aborted)(never)).rejects.toThrow('Cancelled');
    await expect(limitTo(1)(never)).rejects.toMatchObject({
      failureClass: 'connection_timeout',
    });
  });
});
