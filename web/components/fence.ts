/** At least `least` backticks, and more than any run of them in `code`, so that Markdown keeps it as code. */
export function fenceFor(code: string, least = 3): string {
  return "`".repeat(code.matchAll(/`+/g).reduce((most, [run]) => Math.max(most, run.length + 1), least));
}
