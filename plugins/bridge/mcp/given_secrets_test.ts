import assert from "node:assert/strict";
import { maskFor } from "./given_secrets.ts";

Deno.test("secrets are found in variables, headers, arguments and addresses, and other settings stay", async () => {
  const vendors = `ghp_${"a1".repeat(18)}`;
  const mask = await maskFor({
    env: { API_KEY: 'quo"te d', GITHUB_PAT: vendors, REGION: "eu-west-1" },
    headers: { Authorization: "Bearer header-1", Accept: "application/json" },
    url: "https://example.com/mcp?api_key=query-1&team=platform",
    args: ["--token", "flag-01", "--secret=joined-1", "server.js", "postgres://app:address-1@db", "Cookie: cookie-1"],
  });
  const secrets = ['quo"te d', 'quo\\"te d', "quo%22te%20d", vendors, "header-1", "query-1"];
  secrets.push("flag-01", "joined-1", "address-1", "cookie-1");
  assert.deepEqual(mask({ nested: secrets }), { nested: secrets.map(() => "[secret]") });
  const others = { next_token: "page-2", text: "eu-west-1 application/json platform server.js", size: 7 };
  assert.deepEqual(mask(others), others);
});
