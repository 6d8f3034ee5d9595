/** A run's totals in words, for the terminal and for notifications. */
import type { RunStatus } from "./contract.ts";

export function summaryOf({ done, waiting, failed, seconds, cost_usd, unpriced, reason }: RunStatus): string {
  const counts = `${done.length} done, ${waiting.length} waiting, ${failed.length} failed`;
  const cost = dollars(cost_usd) + (unpriced ? ` and the tokens of "${unpriced}", which has no price` : "");
  return `${reason ? `${reason}. ` : ""}${counts}, in ${duration(seconds)}, for ${cost}`;
}

export function duration(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return hours > 0 ? `${hours} h ${minutes} min` : minutes > 0 ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(2)}`;
}
