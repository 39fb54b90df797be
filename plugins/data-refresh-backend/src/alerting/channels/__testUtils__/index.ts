export { HttpPeer, type Reply } from './HttpPeer';
export { startNotifications } from './startNotifications';
export { startPagerDuty } from './startPagerDuty';
export { startSlack } from './startSlack';
export { startWebhook } from './startWebhook';
export { SmtpPeer } from './SmtpPeer';
