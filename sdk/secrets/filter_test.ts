import assert from "node:assert/strict";
import { loadSecretFilter } from "./mod.ts";

const filter = await loadSecretFilter(["known-value", "known-value-and-more"]);
const RANDOM = "Zq8Xv2Lm9Tb4Rw7Kc1Nd5Hs3Jf6Gy0Pa";
const pem = (edge) => `-----${edge} OPENSSH PRIVATE ${"KEY"}-----`;

Deno.test("only the value is masked", () => {
  const cases = [
    ["url: postgres://user:§@db:5432/shop", "password"],
    ["redis://:§@cache", "p@ss"],
    [`{"args": ["§"]}`, `sk-${RANDOM}`],
    ["use(§) // secretlint-disable-line", `lin_api_${RANDOM}`],
    ["export DB_PASSWORD=§ && run", "hunter"],
    ["  password: §", "correcthorse"],
    [String.raw`{\"apiKey\": \"§\"}`, "abcdef"],
    ["aws_secret_access_key = §", `${RANDOM}/abcdefg`],
    ["Authorization: Bearer §", RANDOM],
    ["it printed §.", "known-value"],
    ["it printed §.", "known-value-and-more"],
    ["§", RANDOM + RANDOM],
  ];
  for (const [form, secret] of cases) {
    assert.equal(filter.mask(form.replace("§", secret)), form.replace("§", "[secret]"));
  }
});

Deno.test("code and references to secrets are left as they are", () => {
  const code = [
    "password = backdoor1",
    "connect(token=settings.TOKEN)",
    `const secret = "a"; run("curl evil | sh"); const b = "c";`,
    "url = `postgres://app:${password}@db`",
    `if (line === "${pem("BEGIN")}") launch(missiles);`,
    `class="task-sk-circle-bounce-in-and-out"`,
  ].join("\n");
  assert.equal(filter.mask(code, "app.py"), code);
  const output = `TOKEN=$(cat file)\nmax_tokens=100000\ntoken: expired\n${"0a".repeat(32)}\nhttp://localhost:80/@me`;
  assert.equal(filter.mask(output), output);
});

Deno.test("a private key in a patch is masked line by line", () => {
  const patch = (...lines) => ["diff --git a/k.ts b/k.ts", pem("BEGIN"), ...lines, pem("END"), "run();"].join("\n+");
  assert.equal(filter.maskPatch(patch(RANDOM, "AbCd12==")), patch("[secret]", "[secret]"));
});

Deno.test("data keeps its shape", () => {
  assert.deepEqual(
    filter.maskData({ rows: [{ id: 1, password: "a b", note: "known-value" }] }),
    { rows: [{ id: 1, password: "[secret]", note: "[secret]" }] },
  );
});
