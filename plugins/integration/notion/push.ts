import { createHash } from "node:crypto";
import { diffIndices } from "node-diff3";
import { ABSENT, type Host, OrchestraError, type ResultOf, v } from "@orchestra/sdk";
import { pagesOf } from "@orchestra/sdk/base";
import { type Http, unlessMissing } from "../_service/http.ts";
import { after, append } from "./append.ts";
import { type Block, blocksOf } from "./blocks.ts";
import { type notion, pageId } from "./contract.ts";
import type { Document } from "./documents.ts";
import { MAX_ITEMS } from "./limits.ts";
import { type Page, titleOf, titleProperty } from "./page.ts";

/** Outermost ones. At Notion's three requests a second, replacing this many takes half an hour. */
const MAX_BLOCKS = 5000;

const PageRecord = v.object({
  page: v.optional(pageId),
  /** Saved before a page is made, under a title of its own by which it is found if the answer is lost. */
  making: v.optional(v.object({ parent: pageId, title: v.string() })),
  /** A digest of what each block was pushed as, by its ID. */
  blocks: v.optional(v.record(v.string(), v.string()), {}),
});
type PageRecord = v.InferOutput<typeof PageRecord>;

interface Child {
  id: string;
  type: string;
  created_by: { id: string };
  last_edited_by: { id: string };
  has_children: boolean;
  child_page?: { title: string };
}

type Pushed = ResultOf<typeof notion.notion_push>;
type Outcome = Pick<Pushed, "added" | "removed" | "kept">;

/**
 * One push of a document. It replaces only the blocks that have changed, so comments on the rest stay, and it leaves
 * what people added. If it is cut short, the next one removes the blocks that it made and did not record.
 */
export class Push {
  #version = ABSENT;

  constructor(
    private readonly dependencies: { host: Host; http: Http; signal: AbortSignal },
    private readonly document: Document,
  ) {}

  /** `parent` is where a new page goes. */
  async run(parent: string | undefined): Promise<Pushed> {
    const { http, signal } = this.dependencies;
    const { title, markdown } = this.document;
    const blocks = blocksOf(markdown);
    if (blocks.length > MAX_BLOCKS) {
      throw new OrchestraError("too_large", `Cannot push ${blocks.length} blocks: the limit is ${MAX_BLOCKS}`);
    }
    const record = await this.#load();
    const existing = await this.#find(record);
    const page = existing ?? await this.#create(parent);
    if (page.id !== record.page) await this.#save({ page: page.id, blocks: {} });

    const { digests, ...outcome } = await this.#replace(page.id, blocks, existing ? record.blocks : {});
    await this.#save({ page: page.id, blocks: digests });
    if (titleOf(page) === title) return { id: page.id, url: page.url, created: false, ...outcome };
    const call = { method: "PATCH", body: { properties: titleProperty(title) }, signal };
    const { id, url } = await http.call<Page>(`/v1/pages/${page.id}`, call);
    return { id, url, created: !existing, ...outcome };
  }

  async #find({ page: known, making }: PageRecord): Promise<Page | undefined> {
    const { http, signal } = this.dependencies;
    const siblings = making && await unlessMissing(this.#childrenOf(making.parent));
    const id = known ?? siblings?.find(({ child_page }) => child_page?.title === making?.title)?.id;
    const page = id ? await http.find<Page>(`/v1/pages/${id}`, { signal }) : undefined;
    return page?.in_trash ? undefined : page;
  }

  async #create(parent: string | undefined): Promise<Page> {
    if (!parent) {
      const advice = "Give parent, a page from notion_search, or set it in the plugin's config";
      throw new OrchestraError("invalid_argument", `Cannot make a page for ${this.document.title}. ${advice}`);
    }
    const { http, signal } = this.dependencies;
    const title = `${this.document.title} (${crypto.randomUUID().slice(0, 8)})`;
    await this.#save({ making: { parent, title }, blocks: {} });
    const body = { parent: { page_id: parent }, properties: titleProperty(title) };
    return await http.call<Page>("/v1/pages", { method: "POST", body, signal });
  }

  /** New blocks go in before old ones go out, so that the page never lacks a part. */
  async #replace(
    page: string,
    blocks: Block[],
    known: PageRecord["blocks"],
  ): Promise<Outcome & { digests: PageRecord["blocks"] }> {
    const { http, signal } = this.dependencies;
    const bot = await http.call<{ id: string }>("/v1/users/me", { signal });
    const ours = (await this.#childrenOf(page))
      .filter(({ id, type, created_by }) => known[id] || (created_by.id === bot.id && !type.startsWith("child_")));
    const wanted = blocks.map(digestOf);
    const digests = Object.fromEntries(ours.flatMap(({ id }) => known[id] ? [[id, known[id]]] : []));
    const outcome = { added: 0, removed: 0, kept: 0 };

    for (const { buffer1, buffer2 } of diffIndices(ours.map(({ id }) => known[id] ?? id), wanted)) {
      const [[at, outdated], [from, fresh]] = [buffer1, buffer2];
      const ids = await append(
        this.dependencies,
        page,
        blocks.slice(from, from + fresh),
        after(ours[at + outdated - 1]?.id),
      );
      for (const [index, id] of ids.entries()) digests[id] = wanted[from + index]!;
      outcome.added += fresh;
      for (const block of ours.slice(at, at + outdated)) {
        const { id } = block;
        const edited = await this.#holdsOthersWork(block, block.created_by.id);
        // Notion refuses to delete a block twice.
        if (!edited) await http.find(`/v1/blocks/${id}`, { method: "DELETE", repeatable: false, signal });
        delete digests[id];
        outcome[edited ? "kept" : "removed"]++;
      }
    }
    return { ...outcome, digests };
  }

  /** Whether anyone but `author` wrote or edited the block, or anything nested in it, which a delete would take too. */
  async #holdsOthersWork(block: Child, author: string): Promise<boolean> {
    if (block.created_by.id !== author || block.last_edited_by.id !== author) return true;
    for (const child of block.has_children ? await this.#childrenOf(block.id) : []) {
      if (await this.#holdsOthersWork(child, author)) return true;
    }
    return false;
  }

  async #childrenOf(id: string): Promise<Child[]> {
    type List = { results: Child[]; next_cursor: string | null };
    const { http, signal } = this.dependencies;
    const pages = pagesOf((start_cursor) =>
      http.call<List>(`/v1/blocks/${id}/children`, { query: { page_size: MAX_ITEMS, start_cursor }, signal })
    );
    return (await Array.fromAsync(pages)).flatMap(({ results }) => results);
  }

  async #load(): Promise<PageRecord> {
    const { recordPath } = this.document;
    const stored = await this.dependencies.host.storage.read(recordPath);
    this.#version = stored?.version ?? ABSENT;
    try {
      return v.parse(PageRecord, JSON.parse(stored?.text ?? "{}"));
    } catch {
      throw new OrchestraError(
        "failed_precondition",
        `Cannot read .${recordPath}. Mend it, or delete it for a new page`,
      );
    }
  }

  async #save(record: PageRecord): Promise<void> {
    const text = `${JSON.stringify(record, null, 2)}\n`;
    this.#version = await this.dependencies.host.storage.write(this.document.recordPath, text, this.#version);
  }
}

function digestOf(block: Block): string {
  return createHash("sha256").update(JSON.stringify(block)).digest("base64url").slice(0, 16);
}
