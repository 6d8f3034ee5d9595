import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Form, TextField } from "../../components/form.tsx";
import { Empty, Page, Problem } from "../../components/page.tsx";
import { DASHBOARD, fetchJson, offeredCode } from "../../state/endpoint.ts";
import { useAction } from "../../state/hooks.ts";

/** Only Safari on an iPhone or iPad says this, and there a home screen's app shares no storage with the browser. */
const MUST_INSTALL_FIRST = "standalone" in navigator && !navigator.standalone && navigator.maxTouchPoints > 0;

/** Trades a code for this device's token. It waits for a press, so that a link's preview cannot use the code up. */
export function Pair(): JSX.Element {
  const [code, setCode] = useState(offeredCode.value);
  const [name, setName] = useState(
    /iPhone|iPad|Android|Mac|Windows|Linux(?!; Android)/.exec(navigator.userAgent)?.[0] ?? "",
  );
  const { busy, error, run } = useAction();
  async function pair(): Promise<void> {
    const { token } = await fetchJson<{ token: string }>(DASHBOARD, "POST", "pair", { code, name });
    localStorage.setItem("token", token);
    location.replace("/review");
  }
  return (
    <Page title="Pair this device">
      <Empty icon="phone" title={offeredCode.value ? "Name this device, and pair it" : "This device is not paired"}>
        {!offeredCode.value && (
          <p>
            On the host's machine, run <code>orchestra pair</code>, and scan or type its code.
          </p>
        )}
        {MUST_INSTALL_FIRST && (
          <p>For notifications, first choose Share, then Add to Home Screen. Open that app, and type the code there.</p>
        )}
        <Form class="stack pairing" onSubmit={() => run(pair)}>
          <TextField label="Code" value={code} onInput={setCode} placeholder="XXXX-XXXX-XXXX" required />
          <TextField label="This device's name" value={name} onInput={setName} required />
          <Problem message={error} />
          <button type="submit" class="primary" disabled={busy}>Pair</button>
        </Form>
      </Empty>
    </Page>
  );
}
