import { serveJobs } from './engine/child/serveJobs';

serveJobs();
