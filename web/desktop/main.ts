/** The window of `orchestra app` on Linux. GJS runs it, with the app's ID, its folder and a workspace as arguments. */
import type { Destination, ToWindow } from "../../plugins/ui/desktop/contract.ts";
import { Pages } from "./pages.ts";
import { listen, tell } from "./pipe.ts";
import { Sidebar } from "./sidebar.ts";
import { Adw, Gio, GLib, Gtk, programArguments } from "./toolkit.ts";

const [id, folder, firstRoot] = programArguments as [string, string, string];
/** A click on a notification, and a second `orchestra app`, both come as this action, with a `Destination` as JSON. */
const OPEN = "open";

GLib.set_prgname(id);
GLib.set_application_name("Orchestra");
const app = new Adw.Application({ application_id: id });
app.register(null);
if (app.get_is_remote()) {
  app.activate_action(OPEN, variantOf({ root: firstRoot }));
  app.get_dbus_connection()!.flush_sync(null);
} else {
  openWindow();
  // The window is made already, and GApplication warns if nothing answers this.
  app.connect("activate", () => app.get_active_window()?.present());
  app.run([]);
}

function openWindow(): void {
  const window = new Adw.ApplicationWindow({
    application: app,
    icon_name: id,
    default_width: 1400,
    default_height: 860,
  });
  const visit = (url: string): void => Gtk.show_uri(window, url, 0);
  const pages = new Pages(folder, { visit, retitle: (title) => window.set_title(title) });
  const sidebar = new Sidebar({ visit, open: (root) => open({ root }), discover: () => tell({ kind: "discover" }) });
  /** The workspace that was last asked for. A slow host's answer must not replace a later choice. */
  let wanted = firstRoot;

  function open(destination: Destination): void {
    window.present();
    if (!destination.root) return;
    sidebar.select(wanted = destination.root);
    tell({ kind: "open", ...destination });
  }

  function hear(message: ToWindow): void {
    if (message.kind === "workspaces") sidebar.showWorkspaces(message.workspaces);
    else if (message.kind === "nearby") sidebar.showHosts(message.hosts, message.problem);
    else if (message.kind === "notify") notify(message);
    else if (message.kind === "withdraw") app.withdraw_notification(message.id);
    else if (message.root === (wanted ||= message.root)) {
      sidebar.select(wanted);
      if (message.kind === "show") pages.show(message.root, message.origin, message.token, message.path);
      else pages.say("This workspace cannot be opened", GLib.markup_escape_text(message.message, -1));
    }
  }

  const action = new Gio.SimpleAction({ name: OPEN, parameter_type: new GLib.VariantType("s") });
  action.connect("activate", (_, parameter) => open(JSON.parse(parameter!.get_string()[0])));
  app.add_action(action);
  app.set_accels_for_action("window.close", ["<Control>q", "<Control>w"]);

  if (firstRoot) pages.say("Opening…");
  else pages.say("No workspace is open", "Run <tt>orchestra app</tt> in a project's folder to list it here.");
  window.set_content(layOut(sidebar, pages));
  listen(hear, () => app.quit());
  tell({ kind: "ready" });
}

function layOut(sidebar: Sidebar, pages: Pages): InstanceType<typeof Gtk.Box> {
  const toggle = new Gtk.ToggleButton({ icon_name: "sidebar-show-symbolic", tooltip_text: "Workspaces", active: true });
  toggle.connect("toggled", () => sidebar.widget.set_visible(toggle.active));
  const header = new Adw.HeaderBar();
  header.pack_start(toggle);
  const body = new Gtk.Box();
  for (const part of [sidebar.widget, new Gtk.Separator(), pages.widget]) body.append(part);
  const content = new Gtk.Box({ orientation: Gtk.Orientation.VERTICAL });
  for (const part of [header, body]) content.append(part);
  return content;
}

function notify({ id, title, body, root, path }: Extract<ToWindow, { kind: "notify" }>): void {
  const notification = Gio.Notification.new(title);
  notification.set_body(body);
  notification.set_default_action_and_target(`app.${OPEN}`, variantOf({ root, path }));
  app.send_notification(id, notification);
}

function variantOf(destination: Destination): ReturnType<typeof GLib.Variant.new_string> {
  return GLib.Variant.new_string(JSON.stringify(destination));
}
