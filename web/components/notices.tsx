import type { JSX } from "preact";
import { useCell } from "../state/cell.ts";
import { connection } from "../state/connection.ts";
import { IS_REMOTE } from "../state/endpoint.ts";
import { plan } from "../state/plan.ts";
import { Icon } from "./icon.tsx";
import { Notifications } from "./notifications.tsx";
import { Problem } from "./page.tsx";

/** What stands above every view: a lost host, notifications, and files that could not be read. */
export function Notices(): JSX.Element {
  const { state } = useCell(connection);
  const { warnings, error } = useCell(plan);
  return (
    <div class="notices">
      {state === "lost" && (
        <p class="notice" role="alert">
          <Icon name="warning" />
          <span>
            {IS_REMOTE ? "The host is out of reach. This page catches up when it is back." : (
              <>
                The host has stopped. This page catches up when it is back: <code>orchestra start</code>
              </>
            )}
          </span>
        </p>
      )}
      <Problem message={error} />
      <Notifications />
      {warnings.length > 0 && (
        <div class="notice">
          <Icon name="warning" />
          <details open={warnings.length === 1}>
            <summary>Some files could not be read</summary>
            {warnings.map((warning) => <p key={warning}>{warning}</p>)}
          </details>
        </div>
      )}
    </div>
  );
}
