import { abridge } from "@orchestra/sdk";
import { inSequence, type Report, type Run } from "../../_kit/mod.ts";

function escalate(_: Report, run: Run): Report {
  const { request: { task }, scope: { root, language, build_tool } } = run;
  const place = root === "." ? "" : `, in ${root}`;
  const title = `No bundle does ${task} for language ${language} and build tool ${build_tool}${place}`;
  if (run.request.dry_run) {
    const gaps = run.site.manifests.map((path) => ({ path, reason: "no bundle reads it" }));
    return { gaps, outcome: { status: "partial", message: `${title}. A real run would ask a person.` } };
  }
  const description = [
    `The run ${run.id} found no bundle for the build root ${JSON.stringify(root)}.`,
    `These files were not read: ${abridge(run.site.manifests.join(", ") || "all", 4000)}`,
    "Approve this once the work is done by hand. Send it back if it will not be done.",
  ].join("\n\n");
  const { approved, by, note } = run.interrupt({ title, description });
  const message = `${by} ${approved ? "has dealt with it" : "declined it"}${note ? `: ${note}` : "."}`;
  return { outcome: { status: approved ? "done" : "declined", message } };
}

export default inSequence({ escalate });
