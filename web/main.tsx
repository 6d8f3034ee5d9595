/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import { render } from "preact";
import { App } from "./app.tsx";
import { recordActivity } from "./state/activity.ts";
import { dialling, stayConnected } from "./state/connection.ts";
import { DASHBOARD, takeToken } from "./state/endpoint.ts";
import { followInbox } from "./state/inbox.ts";
import { actAsApp } from "./state/installed_app.ts";
import { followPlan } from "./state/plan.ts";
import { followLinks } from "./state/route.ts";
import { ignoreStrayInput } from "./state/stray_input.ts";

addEventListener("hashchange", takeToken);
takeToken();
stayConnected(DASHBOARD);
ignoreStrayInput();
followLinks();
followPlan();
followInbox();
recordActivity();
actAsApp();
// The first layout is slow, so it is done while the handshake is under way, not before.
dialling.then(() => render(<App />, document.body));
