/** Says when a service refuses requests, and counts those. */
export class Outage {
  refused = 0;
  private isOn = false;
  private owesRefusal = false;

  /** However short that is, the next request is refused. */
  async during(time: Promise<unknown>): Promise<void> {
    this.isOn = true;
    this.owesRefusal = true;
    await time.finally(() => (this.isOn = false));
  }

  /** To be asked once for each request. */
  refuses(): boolean {
    const refuses = this.isOn || this.owesRefusal;
    this.owesRefusal = false;
    this.refused += Number(refuses);
    return refuses;
  }
}
