export { emailChannelType } from './emailChannelType';
export { createNotificationsChannelType } from './createNotificationsChannelType';
export { pagerDutyChannelType } from './pagerDutyChannelType';
export { slackChannelType } from './slackChannelType';
export { webhookChannelType } from './webhookChannelType';
