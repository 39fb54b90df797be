import { t } from '../__testUtils__/translate';
import {
  formatChange,
  formatRate,
  formatRowsSoFar,
  formatSize,
} from './numbers';

describe('numbers', () => {
  it.each([
    ['+96K', formatRowsSoFar, 96_412],
    ['+7', formatRowsSoFar, 7],
    ['21.6K/s', formatRate, 21_640],
    ['0.25/s', formatRate, 0.25],
    ['+1,200', formatChange, 1200],
    ['-3', formatChange, -3],
    ['0', formatChange, 0],
    ['0B', formatSize, 0],
    ['812B', formatSize, 812],
    ['34.5kB', formatSize, 34_500],
    ['1MB', formatSize, 999_999],
    ['2.5GB', formatSize, 2.5e9],
  ])('writes %s', (words, format, value) => {
    expect(format(value, t)).toBe(words);
  });
});
