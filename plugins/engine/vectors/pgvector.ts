import { fromJson, type JsonValue } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { type Host, messageOf, OrchestraError, pageOf } from "@orchestra/sdk";
import { DEFAULT_PAGE_ITEMS, isRecord, offsetOf, type Page, type PageRequest } from "@orchestra/sdk/base";
import { unitOf } from "./collection.ts";
import type { Collections, Filter, Search } from "./collections.ts";
import type { Item, Neighbour } from "./contract.ts";
import { matcherOf } from "./filter.ts";

type Row = Record<string, JsonValue>;

/** The foreign key keeps a collection to one model and size for as long as it has vectors, whichever host writes. */
const TABLES = `do $$ begin
  perform pg_advisory_xact_lock(hashtext(current_user));
  create table if not exists collections (name text primary key, shape text not null, unique (name, shape));
  create table if not exists vectors (
    collection text, id text collate "C", shape text not null, metadata jsonb, embedding public.vector not null,
    primary key (collection, id), foreign key (collection, shape) references collections (name, shape)
  );
end $$`;

const UPSERT = `
  with shaped as (
    insert into collections values ($1, $2) on conflict (name) do update set shape = excluded.shape returning name
  )
  insert into vectors
  select name, id, $2, metadata, embedding::public.vector
  from shaped, json_to_recordset($3::text::json) as each(id text, metadata jsonb, embedding text)
  on conflict (collection, id) do update set metadata = excluded.metadata, embedding = excluded.embedding`;

const MATCHING = "collection = $1 and coalesce(metadata, '{}') @@ $2::text::jsonpath";
const OPERATORS: Record<string, string> = { gt: ">", gte: ">=", lt: "<", lte: "<=" };

/** Collections in PostgreSQL's pgvector, so that no host holds them in memory. Every search is exact. */
export class Pgvector implements Collections {
  #prepared = false;

  async upsert(host: Host, name: string, vectors: (Item & { vector: number[] })[], model?: string): Promise<number> {
    const held = await this.#shapeOf(host, name);
    if (held) checkModel(name, held.model, model);
    const dimensions = held?.dimensions ?? vectors[0]!.vector.length;
    // The last of an ID counts, and one statement may not write a row twice.
    const rows = new Map(vectors.map(({ id, vector, metadata }) => {
      return [id, {
        id,
        metadata,
        embedding: literalOf(unitOf(vector, dimensions, `The vector ${JSON.stringify(id)}`)),
      }];
    }));
    await this.#query(host, UPSERT, name, JSON.stringify({ dimensions, model }), JSON.stringify([...rows.values()]));
    return await this.#count(host, name);
  }

  async search(
    host: Host,
    name: string,
    { vector, model, filter, limit }: Search,
  ): Promise<{ nearest: Neighbour[] }> {
    const held = await this.#shapeOf(host, name);
    if (!held) throw new OrchestraError("not_found", `The collection ${name} has no vectors`);
    if (model !== undefined) checkModel(name, held.model, model);
    const { rows } = await this.#query(
      host,
      `select id, metadata, -(embedding operator(public.<#>) $3::text::public.vector) as score
       from vectors where ${MATCHING} order by score desc, id limit $4`,
      name,
      jsonPathOf(filter),
      literalOf(unitOf(vector, held.dimensions, "The vector")),
      limit,
    );
    return { nearest: rows.map((row) => ({ ...itemOf(row), score: row.score as number })) };
  }

  async list(host: Host, name: string, { cursor, limit }: PageRequest): Promise<Page<Item>> {
    const statement = "select id, metadata from vectors where collection = $1 order by id offset $2 limit $3";
    const { rows } = await this.#query(host, statement, name, offsetOf(cursor), limit ?? DEFAULT_PAGE_ITEMS);
    const [{ items }, total] = [pageOf(rows, { limit }, itemOf), await this.#count(host, name)];
    const end = offsetOf(cursor) + items.length;
    return { items, total, next_cursor: end < total ? String(end) : undefined };
  }

  async delete(host: Host, name: string, ids?: string[], filter?: Filter): Promise<{ deleted: number; total: number }> {
    const named = "$3::text is null or id in (select json_array_elements_text($3::text::json))";
    const statement = `delete from vectors where ${MATCHING} and (${named})`;
    const { affectedRows } = await this.#query(
      host,
      statement,
      name,
      jsonPathOf(filter),
      ids ? JSON.stringify(ids) : null,
    );
    return { deleted: Number(affectedRows), total: await this.#count(host, name) };
  }

  async #shapeOf(host: Host, name: string): Promise<{ dimensions: number; model?: string } | undefined> {
    const { rows: [row] } = await this.#query(host, "select shape from vectors where collection = $1 limit 1", name);
    return row && JSON.parse(row.shape as string);
  }

  async #count(host: Host, name: string): Promise<number> {
    return (await this.#query(host, "select count(*) from vectors where collection = $1", name)).rows[0]!
      .count as number;
  }

  async #query(host: Host, query: string, ...values: JsonValue[]): Promise<{ rows: Row[]; affectedRows: bigint }> {
    if (!this.#prepared) {
      await host.request("storageQuery", { query: TABLES }).catch((error) => {
        const needs = `pgvector needs storage.postgres, and "create extension vector" in its database`;
        throw new OrchestraError(OrchestraError.from(error).code, `${messageOf(error)}. ${needs}`);
      });
      this.#prepared = true;
    }
    return await host.request("storageQuery", { query, params: values.map((value) => fromJson(ValueSchema, value)) });
  }
}

function checkModel(name: string, held: string | undefined, given: string | undefined): void {
  if (held === given) return;
  const [has, not] = [held, given].map((model) => model ?? "no named model");
  throw new OrchestraError("invalid_argument", `The collection ${name} holds vectors of ${has}, not of ${not}`);
}

function itemOf({ id, metadata }: Row): Item {
  return { id: id as string, metadata: (metadata ?? undefined) as Item["metadata"] };
}

/** Nine digits give back any float32. */
function literalOf(unit: Float32Array): string {
  return `[${Array.from(unit, (value) => value.toPrecision(9))}]`;
}

/** The filter as a SQL/JSON path, whose lax mode also matches a list by its elements. JSON's literals are its own. */
function jsonPathOf(filter: Filter = {}): string {
  // It refuses a filter that is not well formed.
  matcherOf(filter);
  const compare = (operator: string, value: unknown): string =>
    typeof value === "object" && value !== null ? "1 == 0" : `@ ${operator} ${JSON.stringify(value)}`;
  const tests = Object.entries(filter).map(([field, wanted]) => {
    const test = isRecord(wanted)
      ? Object.entries(wanted).map(([name, bound]) => compare(OPERATORS[name]!, bound)).join(" && ")
      : [wanted].flat().map((value) => compare("==", value)).join(" || ");
    return `exists($.${JSON.stringify(field)} ? (${test || "1 == 0"}))`;
  });
  return tests.join(" && ") || "1 == 1";
}
