/** The libraries that GJS lends to the window. Only their types come from packages. */
import type AdwTypes from "@girs/adw-1";
import type GioTypes from "@girs/gio-2.0";
import type GLibTypes from "@girs/glib-2.0";
import type GtkTypes from "@girs/gtk-4.0";

export type { GtkTypes };

interface PolicyDecision {
  /** Only a decision about a navigation has this. */
  get_navigation_action?(): { get_request(): { uri: string }; is_user_gesture(): boolean };
  ignore(): void;
}

export type WebView = GtkTypes.Widget & {
  title: string | null;
  load_uri(uri: string): void;
  connect(signal: "decide-policy", decide: (view: WebView, decision: PolicyDecision) => boolean): number;
};

interface Libraries {
  versions: Record<string, string>;
  Adw: typeof AdwTypes;
  Gio: typeof GioTypes;
  GLib: typeof GLibTypes;
  Gtk: typeof GtkTypes;
  /** The package of WebKit's types needs another generation of GTK's than libadwaita's does, so these are by hand. */
  WebKit: {
    NetworkSession: { new: (dataFolder: string, cacheFolder: string) => object };
    WebView: new (properties: { network_session: object }) => WebView;
  };
}

const gjs = globalThis as unknown as { imports: { gi: Libraries }; ARGV: string[]; print(line: string): void };
Object.assign(gjs.imports.gi.versions, { Adw: "1", Gtk: "4.0", WebKit: "6.0" });

export const { Adw, Gio, GLib, Gtk, WebKit } = gjs.imports.gi;
export const { ARGV: programArguments, print: printLine } = gjs;
