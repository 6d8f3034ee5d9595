import { definePlugin, implement, VERSION } from "@orchestra/sdk";
import { features } from "../features/contract.ts";
import { git } from "../git/contract.ts";
import { quality } from "../quality/contract.ts";
import { getBriefing } from "./briefing.ts";
import { prdEvents, prdTools } from "./contract.ts";
import { documentTools } from "./document_tools.ts";
import { interviewTools } from "./interview_tools.ts";
import { State } from "./state.ts";
import { templateTools } from "./template_tools.ts";

export default definePlugin<State>({
  id: "tools.prd",
  version: VERSION,
  description: "Interviews for a product requirements document, and turns it into features.",
  provides: { events: Object.values(prdEvents) },
  needs: {
    storage: ["read", "write", "list"],
    events: ["publish", "subscribe"],
    host: ["file_sizes"],
    tools: [
      features.get_project_status,
      features.create_project,
      features.create_feature,
      features.get_feature,
      features.list_features,
      features.list_notes,
      features.add_dependency,
      git.get_branch_status,
      quality.get_quality_config,
    ],
  },
  start: ({ host }) => new State(host),
  tools: implement<typeof prdTools, State>(prdTools, {
    ...interviewTools,
    ...documentTools,
    ...templateTools,
    get_agent_briefing: getBriefing,
  }),
});
