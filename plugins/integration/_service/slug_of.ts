import type { Host } from "@orchestra/sdk";
import { features } from "../../tools/features/contract.ts";

/** The slug of the project that a caller named, or else of the workspace's only one. */
export async function slugOf(host: Host, project: string | undefined): Promise<string> {
  return (await host.call(features.get_project_status, { project })).project.slug;
}
