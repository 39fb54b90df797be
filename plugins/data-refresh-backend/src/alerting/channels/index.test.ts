import {
  emailChannelType,
  pagerDutyChannelType,
  slackChannelType,
  webhookChannelType,
} from '.';

const types = {
  email: emailChannelType,
  pagerduty: pagerDutyChannelType,
  slack: slackChannelType,
  webhook: webhookChannelType,
};
const url = 'https://hooks.example.com/CANARY';
const from = 'portal@example.com';

describe('the settings of a channel', () => {
  it.each([
    ['slack', { url: 'hooks.example.com/CANARY' }, 'https://'],
    ['slack', { url: 'file:///CANARY' }, 'https://'],
    ['slack', { url: 'https://a:CANARY@example.com' }, 'no user or password'],
    ['slack', { url, token: 'CANARY' }, 'token'],
    ['pagerduty', { routingKey: 'CANARY' }, '32 characters'],
    ['webhook', { url }, 'secret'],
    ['webhook', { url, secret: 'whsec_CANARY==' }, '24 bytes'],
    ['webhook', { url, secret: 'CANARY-'.repeat(8) }, 'base64'],
    ['email', { url, from }, 'smtp://'],
    ['email', { url: 'smtp://a:1/CANARY@mail', from }, 'percent-encoded'],
    ['email', { url: 'smtp://a:CANARY%@mail', from }, 'percent-encoded'],
    ['email', { url: 'smtp://a:CANARY@mail?debug=true', from }, 'no options'],
    ['email', { url: 'smtp://mail', from: 'CANARY' }, 'one address'],
    ['email', { url: 'smtp://mail', from: `${from}, ${from}` }, 'one address'],
  ] as const)(
    '%s refuses %j without quoting a value',
    (type, settings, cause) => {
      const message =
        types[type].settingsSchema.safeParse(settings).error?.message;

      expect(message).toContain(cause);
      expect(message).not.toContain('CANARY');
    },
  );
});
