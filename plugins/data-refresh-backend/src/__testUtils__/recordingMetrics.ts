/** A metrics service that can be read back as an exporter would. */
export function recordingMetrics() {
  const counted = [];
  const gauges = new Map();
  return {
    createCounter: name => ({
      add: (value, labels) => counted.push({ name, value, ...labels }),
    }),
    createObservableGauge: name => ({
      addCallback: callback => gauges.set(name, callback),
    }),
    async collect() {
      const points = [...counted];
      for (const [name, callback] of gauges) {
        await callback({
          observe: (value, labels) => points.push({ name, value, ...labels }),
        });
      }
      return points;
    },
  };
}
