/** What is taken from the page in front of the person, and only when they ask. */
import { fenceFor } from "../components/fence.ts";

export interface Clipping {
  title: string;
  address: string;
  selection: string;
}

const NO_ACCESS = "Click Orchestra's button in the toolbar while the page is in front, then try again. " +
  "That lets it see this one tab. Chrome's own pages are closed to it";

export async function activeTab(): Promise<chrome.tabs.Tab | undefined> {
  return (await chrome.tabs.query({ active: true, currentWindow: true }))[0];
}

export async function clipPage(): Promise<Clipping> {
  const tab = await activeTab();
  if (!tab?.url?.match(/^(https?|file):/)) throw new Error(NO_ACCESS);
  const func = (): string => String(getSelection() ?? "");
  // Some pages, such as a PDF, take no script. Their address is still worth having.
  const [frame] = await chrome.scripting.executeScript({ target: { tabId: tab.id! }, func }).catch(() => []);
  const address = Object.assign(new URL(tab.url), { username: "", password: "" }).href;
  return { title: tab.title ?? "", address, selection: frame?.result ?? "" };
}

/** The visible part of the page, as a JPEG data URL. */
export function captureScreenshot(): Promise<string> {
  return chrome.tabs.captureVisibleTab({ format: "jpeg", quality: 80 }).catch(() =>
    Promise.reject(new Error(NO_ACCESS))
  );
}

/** A stranger wrote the page, so its words are quoted as code, and can never become the feature's own markup. */
export function describe({ address, selection }: Clipping): string {
  const fence = fenceFor(selection);
  const source = address.trim() && `From <${address.trim().replace(/[<>\s]/g, encodeURIComponent)}>`;
  const quotation = selection.trim() && `${fence}text\n${selection.trim()}\n${fence}`;
  return [source, quotation].filter(Boolean).join("\n\n");
}
