// Preloaded into each replica. The plugin takes all time from `Date.now`.
import { Clock } from './Clock';

Date.now = new Clock(process.env.CHAOS_CLOCK!).now;
