declare module 'strongly-connected-components' {
  /** Takes, for each node, the indexes of those that it has an edge to. */
  export default function stronglyConnected(edges: number[][]): {
    components: number[][];
  };
}
