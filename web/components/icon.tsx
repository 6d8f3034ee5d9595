import type { JSX } from "preact";

/** Strokes on a grid of 16. */
const PATHS = {
  logo: "M2.5 6.5v3M6.2 3v10M9.8 5v6M13.5 7v2",
  board: "M2.5 2.5h4v11h-4zM9.5 2.5h4v7h-4z",
  list: "M2.5 4h11M2.5 8h11M2.5 12h11",
  inbox: "M2 9l2-6h8l2 6v4H2zM2 9h3.5l1 2h3l1-2H14",
  graph: "M1.5 6h4v4h-4zM10.5 2h4v4h-4zM10.5 10h4v4h-4zM5.5 8H8M10.5 4H8v8h2.5",
  chart: "M2.5 2.5v11h11M5 10l2.5-3 2.5 2 3.5-4.5",
  agents: "M3 5.5h10V13H3zM8 5.5v-3M6 8.5v1M10 8.5v1",
  plugins: "M6 2v3M10 2v3M4 5h8v3a4 4 0 0 1-8 0zM8 12v2.5",
  console: "M3 4.5l3.5 3.5L3 11.5M8.5 12H13",
  terminal: "M2 3h12v10H2zM4.5 6l2 2-2 2M8.5 10h3",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5l3 3",
  plus: "M8 3v10M3 8h10",
  check: "M3 8.5l3.5 3.5L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
  theme: "M8 2a6 6 0 1 0 6 6.5A4.5 4.5 0 0 1 8 2",
  arrow: "M3 8h10M9 4l4 4-4 4",
  document: "M3.5 2h6l3 3v9h-9zM6 8h4M6 11h4",
  coin: "M8 2v12M11 5c0-1-1.3-1.5-3-1.5S5 4.3 5 5.7C5 9 11 7 11 10.3c0 1.4-1.3 2.2-3 2.2S5 12 5 11",
  clock: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3l2 1.5",
  note: "M2.5 2.5h11v7l-4 4h-7zM13.5 9.5h-4v4",
  memory: "M4 2.5h8v11l-4-3-4 3z",
  chevron: "M6 4l4 4-4 4",
  phone: "M4.5 1.5h7v13h-7zM7.5 12h1",
  play: "M5 3l8 5-8 5z",
  settings: "M2.5 5h5M10.5 5h3M2.5 11h3M8.5 11h5M9 3.5v3M7 9.5v3",
  chat: "M2.5 3h11v8H7l-3 2.5V11H2.5z",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
