/**
 * Reads each page of a list in turn, by following `next_cursor`.
 *
 * @example
 * ```ts
 * for await (const page of pagesOf((cursor) => host.call(features.list_features, { cursor }))) show(page.features);
 * ```
 */
export async function* pagesOf<Page extends { next_cursor?: string | null }>(
  read: (cursor: string | undefined) => Promise<Page>,
): AsyncGenerator<Page> {
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    yield page;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}
