import { toTransportOptions } from './emailSettings';

describe('toTransportOptions', () => {
  it.each([
    ['smtp://a:b@mail.example.com', { port: 587, requireTLS: true }],
    ['smtps://a:b@mail.example.com', { port: 465, secure: true }],
    ['smtp://mail.example.com:25', { port: 25, requireTLS: false }],
    ['smtp://a:b@[::1]:25', { host: '::1', requireTLS: false }],
  ])('sends no password over a network in the clear: %s', (url, options) => {
    expect(toTransportOptions(url)).toMatchObject(options);
  });
});
