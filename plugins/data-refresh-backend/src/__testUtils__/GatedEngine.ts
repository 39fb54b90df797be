/** A real engine whose refreshes a test can hold up, to act in the middle of a run. */
export class GatedEngine {
  held = [];
  private closed = false;

  constructor(private readonly engine) {}

  hold() {
    this.closed = true;
  }

  release() {
    this.closed = false;
    this.held.splice(0).forEach(({ resolve }) => resolve());
  }

  async refresh(request) {
    if (this.closed) {
      request.signal.throwIfAborted();
      await new Promise((resolve, reject) => {
        this.held.push({ resolve, request });
        request.signal.addEventListener('abort', reject);
      });
    }
    return this.engine.refresh(request);
  }

  export(request) {
    return this.engine.export(request);
  }

  compare(request) {
    return this.engine.compare(request);
  }

  /** The engine behind it outlives the test, to keep its children warm. */
  async close() {}
}
