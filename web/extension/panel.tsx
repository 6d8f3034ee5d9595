/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import { render } from "preact";
import { connection, stayConnected } from "../state/connection.ts";
import { followInbox, inbox } from "../state/inbox.ts";
import { followPlan } from "../state/plan.ts";
import { followLinks } from "../state/route.ts";
import { ignoreStrayInput } from "../state/stray_input.ts";
import { refreshBadge, showBadge } from "./badge.ts";
import { Pair } from "./pair.tsx";
import { endpointOf, loadPairing, reportEnded } from "./pairing.ts";
import { SidePanel } from "./side_panel.tsx";

// Everything that the page holds belongs to one pairing, so another starts it afresh.
chrome.storage.local.onChanged.addListener((changes) => "pairing" in changes && location.replace("/panel.html"));
reportEnded();
connection.listen(refreshBadge);
inbox.listen(({ length }) => showBadge(length));

const pairing = await loadPairing();
if (pairing) {
  stayConnected(endpointOf(pairing));
  ignoreStrayInput();
  followLinks();
  followPlan();
  followInbox();
} else refreshBadge();
render(pairing ? <SidePanel pairing={pairing} /> : <Pair />, document.body);
