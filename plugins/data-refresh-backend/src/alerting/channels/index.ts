export { emailChannelType } from './emailChannelType';
export { createNotificationsChannelType } from './createNotificationsChannelType';
export { pagerDutyChannelType } from './pagerDutyChannelType';
export { slackChannelType } from './slackChannelType';
export { teamsChannelType } from './teamsChannelType';
export { webhookChannelType } from './webhookChannelType';
