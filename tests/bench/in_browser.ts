/** Bundled into a page of the dashboard, where it opens a session with the dashboard's own code. */
import { callTool, connection, stayConnected } from "../../web/state/connection.ts";
import { DASHBOARD } from "../../web/state/endpoint.ts";
import { timeRounds, useDefaultTools } from "./every_tool.ts";
import { useOtherTools } from "./other_tools.ts";

globalThis.timeTools = async (...args) => {
  stayConnected(DASHBOARD);
  await new Promise((resolve) => connection.listen(({ transport }) => transport === "WebTransport" && resolve()));
  return [...await timeRounds([useOtherTools, useDefaultTools], callTool, ...args)];
};
