import type { ComponentChildren, JSX } from "preact";

export function dollars(amount: number): string {
  const maximumFractionDigits = amount > 0 && amount < 0.01 ? 4 : 2;
  return amount.toLocaleString("en-US", { style: "currency", currency: "USD", maximumFractionDigits });
}

export function duration(hours: number | null): string {
  if (hours === null) return "–";
  if (hours < 1 / 60) return `${Math.round(hours * 3600)} s`;
  if (hours < 1) return `${Math.round(hours * 60)} min`;
  return hours < 48 ? `${Number(hours.toFixed(1))} h` : `${Number((hours / 24).toFixed(1))} days`;
}

/** A named bar, `share` of the way along, with its figure. */
export function Meter(props: { name: ComponentChildren; share: number; figure: string; full?: boolean }): JSX.Element {
  return (
    <div class="meter">
      <span class="clip">{props.name}</span>
      <span class="bar" data-full={props.full}>
        <span style={{ width: `${Math.min(100, 100 * props.share || 0)}%` }} />
      </span>
      <span class="muted">{props.figure}</span>
    </div>
  );
}

export function Table(props: { label: string; head: string[]; rows: ComponentChildren[][] }): JSX.Element {
  return (
    <section class="panel flush" tabIndex={0} aria-label={props.label}>
      <table class="table">
        <thead>
          <tr>{props.head.map((name) => <th key={name}>{name}</th>)}</tr>
        </thead>
        <tbody>
          {props.rows.map((row, index) => <tr key={index}>{row.map((cell, at) => <td key={at}>{cell}</td>)}</tr>)}
        </tbody>
      </table>
    </section>
  );
}
