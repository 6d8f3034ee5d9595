import { OrchestraError } from "@orchestra/sdk/base";
import { asPerson, type Command, plainLine, print, refuseAgentShell, UsageError } from "@orchestra/sdk/cli";
import { accountContract } from "../_service/contract.ts";

const PREFIX = "integration.";
/** Longer than any integration waits for the user's consent. */
const TIMEOUT_MS = 20 * 60_000;

export default {
  usage: "SERVICE",
  arity: [1, 1],
  flags: { oauth: { help: "Sign in through your own OAuth app, not with a token from a prompt or standard input" } },
  async run({ place, positionals: [given], has, settings }) {
    refuseAgentShell("auth");
    const service = given!.toLowerCase();
    const entries = (await settings()).load().entries.filter(({ id }) => id.startsWith(PREFIX));
    const entry = entries.find(({ id }) => id === PREFIX + service);
    if (!entry) {
      const known = entries.map(({ id }) => id.slice(PREFIX.length)).join(", ");
      throw new UsageError(`There is no service "${given}". Known: ${known}`);
    }
    if (!entry.enabled) {
      throw new OrchestraError("failed_precondition", `First run "orchestra plugin enable ${entry.id}"`);
    }

    const [tool, oauth] = [accountContract(service).sign_in, has("oauth")];
    const { needs = [] } = await asPerson(place, (host) => host.call(tool, { oauth }));
    const secrets = needs.length > 0 ? await readSecrets(needs) : [];
    const signedIn = await asPerson(
      place,
      (host) =>
        host.call(tool, { oauth, secrets }, {
          timeoutMs: TIMEOUT_MS,
          onProgress: ({ message }) => print(plainLine(message)),
        }),
    );
    print(plainLine(`Signed in to ${signedIn.service} as ${signedIn.login}.`));
  },
} satisfies Command;

/** Reads one secret from each line of input. A terminal does not echo them. */
async function readSecrets(needs: string[]): Promise<string[]> {
  const typing = Deno.stdin.isTerminal();
  const ask = (index: number): unknown => typing && console.error(`Paste your ${needs[index]}, and press Enter:`);
  const linesOf = (text: string): string[] => text.split(/[\r\n]/).map((line) => line.trim()).filter(Boolean);
  if (typing) Deno.stdin.setRaw(true, { cbreak: Deno.build.os !== "windows" });
  ask(0);

  let [text, ended] = ["", 0];
  for (const buffer = new Uint8Array(4096); ended < needs.length;) {
    const size = await Deno.stdin.read(buffer);
    if (size === null) break;
    text += new TextDecoder().decode(buffer.subarray(0, size));
    const before = ended;
    ended = linesOf(text.replace(/[^\r\n]*$/, "")).length;
    if (ended > before && ended < needs.length) ask(ended);
  }
  if (typing) Deno.stdin.setRaw(false);

  const secrets = linesOf(text).slice(0, needs.length);
  const bad = needs.find((_, index) => !/^[!-~]+$/.test(secrets[index] ?? ""));
  if (bad) throw new UsageError(`That is not your ${bad}: it must be one word of plain characters, on its own line`);
  return secrets;
}
