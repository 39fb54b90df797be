const QUOTE = 0x22;
const LINE_FEED = 0x0a;

/** Follows the rows of a CSV stream without parsing their cells. */
export class RowMeter {
  rows = 0;
  /** In bytes, the row in progress included. */
  longestRow = 0;
  hasQuotedLineBreak = false;
  private quoted = false;
  private carried = 0;

  add(chunk: Buffer): void {
    let rowStart = -this.carried;
    let quote = chunk.indexOf(QUOTE);
    const passQuotesBefore = (end: number): void => {
      while (quote !== -1 && quote < end) {
        this.quoted = !this.quoted;
        quote = chunk.indexOf(QUOTE, quote + 1);
      }
    };

    let lineEnd = chunk.indexOf(LINE_FEED);
    for (; lineEnd !== -1; lineEnd = chunk.indexOf(LINE_FEED, lineEnd + 1)) {
      passQuotesBefore(lineEnd);
      if (this.quoted) {
        this.hasQuotedLineBreak = true;
      } else {
        this.rows += 1;
        this.longestRow = Math.max(this.longestRow, lineEnd + 1 - rowStart);
        rowStart = lineEnd + 1;
      }
    }
    passQuotesBefore(chunk.length);
    this.carried = chunk.length - rowStart;
    this.longestRow = Math.max(this.longestRow, this.carried);
  }
}
