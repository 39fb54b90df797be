export { filesDriver as driver } from '../files/filesDriver';
