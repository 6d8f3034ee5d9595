import { END, type Report, type Subgraph } from "./types.ts";

/** The subgraph that runs these nodes in the order in which they are written. */
export function inSequence<State extends Report>(nodes: Subgraph<State>["nodes"]): Subgraph<State> {
  const names = Object.keys(nodes);
  return { start: names[0]!, nodes, edges: Object.fromEntries(names.map((name, at) => [name, names[at + 1] ?? END])) };
}
