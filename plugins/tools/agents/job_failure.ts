import { messageOf } from "@orchestra/sdk";

/** The code with which ACP says that an agent is not signed in. */
const AUTH_REQUIRED = -32000;
/** ACP has no code for these, so they are known by the words of the agents and their services. */
const SIGN_IN = /\b(401|unauthori[sz]ed|authenticat\w+|not logged in|invalid api key)\b/i;
const RATE_LIMIT = /\b(429|529|rate.?limit\w*|too many requests|overloaded|quota|usage limit)\b/i;

/**
 * Why a job ended before its feature had moved on.
 * - `crash` and `rate-limit` are tried again, later.
 * - `sign-in` takes the agent out of the run.
 * - `fatal` parks the feature.
 * - `refused` is a gate's or a budget's answer, which a change on the board may lift.
 * - `taken` means that another agent has the feature.
 */
export class JobFailure extends Error {
  constructor(readonly kind: "crash" | "rate-limit" | "sign-in" | "fatal" | "refused" | "taken", reason: string) {
    super(reason);
  }

  /** What an agent's error amounts to. */
  static of(error: unknown, agent: string): JobFailure {
    if (error instanceof JobFailure) return error;
    const { code, data } = error as { code?: unknown; data?: unknown };
    const words = `${messageOf(error)}${data ? ` ${JSON.stringify(data)}` : ""}`.slice(0, 500);
    if (RATE_LIMIT.test(words) || code === 429) {
      return new JobFailure("rate-limit", `${agent} is rate-limited: ${words}`);
    }
    if (code === AUTH_REQUIRED || SIGN_IN.test(words)) {
      return new JobFailure("sign-in", `${agent} is not signed in: ${words}`);
    }
    return new JobFailure("crash", `${agent} failed: ${words}`);
  }
}
