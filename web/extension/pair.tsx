/** What the side panel shows until a host has let it in. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Form, TextField } from "../components/form.tsx";
import { Empty, Problem } from "../components/page.tsx";
import { useAction } from "../state/hooks.ts";
import { activeTab } from "./clipping.ts";
import { codeOf } from "./code.ts";
import { askConsent, beginPairing, dashboardAt, noHostAt, type Pairing, pairingStateOf, unpair } from "./pairing.ts";

const POLL_MS = 1000;

export function Pair(): JSX.Element {
  const [address, setAddress] = useState("");
  const { error, run } = useAction();
  useEffect(() => void activeTab().then((tab) => setAddress((typed) => typed || (dashboardAt(tab?.url) ?? ""))), []);
  return (
    <Empty icon="plugins" title="Pair with a workspace">
      <p>
        Run <code>orchestra open</code> in the repository, and give the dashboard's address.
      </p>
      <Form onSubmit={() => run(() => beginPairing(address))}>
        <TextField label="Address" value={address} onInput={setAddress} required autofocus />
        <Problem message={error} />
        <button type="submit" class="primary">Pair</button>
      </Form>
    </Empty>
  );
}

export function AwaitingConsent({ pairing }: { pairing: Pairing }): JSX.Element {
  const [state, setState] = useState("asking");
  useEffect(() => {
    const timer = setInterval(() => pairingStateOf(pairing).then(setState), POLL_MS);
    return () => clearInterval(timer);
  }, []);
  if (state === "refused") {
    return (
      <Empty icon="lock" title="The pairing was refused in the dashboard">
        <button type="button" onClick={unpair}>Start again</button>
      </Empty>
    );
  }
  return (
    <Empty icon="lock" title="Allow it in the dashboard">
      {state === "unreachable" && <Problem message={noHostAt(pairing.origin)} />}
      <p>The dashboard at {pairing.origin} should show this code:</p>
      <pre class="code">{codeOf(pairing.key)}</pre>
      <div class="row">
        <button type="button" onClick={unpair}>Start again</button>
        <button type="button" onClick={() => askConsent(pairing)}>Open the dashboard</button>
      </div>
    </Empty>
  );
}
