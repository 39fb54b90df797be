// The worker thread that trims a large artifact, which comes on its standard input.
import { parentPort } from 'node:worker_threads';
import { trimArtifact } from './trimArtifact';

// A rejection ends the thread, and reaches its parent as an error.
void trimArtifact(process.stdin).then(text => parentPort!.postMessage(text));
