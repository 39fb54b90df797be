export { emailChannelType } from './email/emailChannelType';
export { createNotificationsChannelType } from './notifications/createNotificationsChannelType';
export { pagerDutyChannelType } from './pagerDuty/pagerDutyChannelType';
export { slackChannelType } from './slack/slackChannelType';
export { webhookChannelType } from './webhook/webhookChannelType';
