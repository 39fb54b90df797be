export { filesDriver as driver } from './sources/files/filesDriver';
