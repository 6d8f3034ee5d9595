import assert from "node:assert/strict";

Deno.test("a process that exits at once first lets its warm-up end", async () => {
  const script = `
    import { exitAfterWarmUp, warmUpTls } from "${import.meta.resolve("./warm_up.ts")}";
    const generateKey = crypto.subtle.generateKey.bind(crypto.subtle);
    crypto.subtle.generateKey = (...args) => generateKey(...args).then(() => console.log("seeded"));
    warmUpTls();
    warmUpTls();
    await exitAfterWarmUp(3);`;
  const { code, stdout } = await new Deno.Command(Deno.execPath(), { args: ["eval", script] }).output();
  assert.deepEqual([code, new TextDecoder().decode(stdout)], [3, "seeded\n"]);
});
