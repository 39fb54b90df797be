import { MINUTE } from '../../format/time';

/** Hands a file to the browser's downloads. */
export function saveFile(file: Blob, name: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  // Some browsers have not begun to read it when click() returns.
  setTimeout(() => URL.revokeObjectURL(link.href), MINUTE);
}
