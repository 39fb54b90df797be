import { serveJobs } from '../serveJobs';

serveJobs();
