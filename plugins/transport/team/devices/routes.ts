import { basename } from "node:path";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import * as v from "valibot";
import { bearerOf, type ErrorCode, OrchestraError, refusal } from "@orchestra/sdk/base";
import { type DeviceList, type DeviceTicket, invitee, pairingRequest, pushSubscription } from "../contract.ts";
import { readMembers, rightsOf } from "../members.ts";
import { mayCall } from "../roles.ts";
import { invite, redeem } from "./codes.ts";
import { type Device, deviceWith, readDevices, revokeDevice, summaryOf, updateDevice } from "./registry.ts";
import type { DeviceService } from "./service.ts";

const MAX_BODY_BYTES = 8192;
const STATUSES: Partial<Record<ErrorCode, number>> = {
  invalid_argument: 400,
  permission_denied: 403,
  not_found: 404,
  conflict: 409,
};

/** What other machines reach. With no token, that is the dashboard's own files and the trade of a code for a token. */
export function deviceRoutes(service: DeviceService): Pick<Hono, "fetch"> {
  const { host, site, root, publicUrl } = service.parts;
  const app = new Hono<{ Variables: { device: Device } }>().onError(refusalOf);
  const onError = (): Response => refusal(413, "too_large", `The request is past ${MAX_BODY_BYTES} bytes`);

  app.use("/api/*", async ({ req }, next) => {
    if ((req.header("origin") ?? publicUrl) === publicUrl) return await next();
    return refusal(403, "permission_denied", `Open the dashboard at ${publicUrl}`);
  });
  app.on(["POST", "PUT"], "/api/*", bodyLimit({ maxSize: MAX_BODY_BYTES, onError }));
  app.post("/api/pair", async (context) => {
    const { code, name } = await bodyOf(context, pairingRequest);
    const token = redeem(root, code, name);
    // A browser keeps one token, so the one that it had is of no more use to it.
    const replaced = deviceWith(root, bearerOf(context.req.raw));
    if (replaced) revokeDevice(root, replaced.id);
    service.changed();
    return context.json({ token });
  });

  app.use("/api/*", async (context, next) => {
    const device = deviceWith(root, bearerOf(context.req.raw));
    if (!device) return refusal(401, "permission_denied", `This device is not paired. Run "orchestra pair"`);
    context.set("device", device);
    return await next();
  });
  app.post("/api/ticket", async ({ var: { device } }) => {
    const tools = (await host.listTools()).filter((tool) => mayCall(device.member, tool)).map(({ name }) => name);
    const about = { user: device.member.name, workspace: basename(root), pushKey: service.pusher.publicKey };
    return Response.json({ ...about, device: summaryOf(device), tools } satisfies DeviceTicket);
  });
  app.get("/api/session", ({ req, var: { device } }) => {
    const { socket, response } = Deno.upgradeWebSocket(req.raw, { protocol: "orchestra" });
    socket.onopen = () => service.serve(device, socket);
    return response;
  });
  app.on(["PUT", "DELETE"], "/api/device/push", async (context) => {
    const subscription = context.req.method === "PUT" ? await bodyOf(context, pushSubscription) : undefined;
    if (subscription) service.pusher.check(subscription);
    updateDevice(root, context.var.device.id, { subscription, push_error: undefined });
    service.changed();
    return context.json({});
  });
  app.delete("/api/device", (context) => {
    revokeDevice(root, context.var.device.id);
    service.changed();
    return context.json({});
  });
  app.all("/api/*", nothingHere);

  app.get("/*", async ({ req }) => {
    const file = await site.publicFile(req.raw);
    return file.ok ? file : nothingHere();
  });
  return app.notFound(nothingHere);
}

/** What only the host's owner reaches. No device, whatever its role, can pair another. */
export function ownerRoutes(service: DeviceService): Hono {
  const { root, publicUrl } = service.parts;
  const app = new Hono().onError(refusalOf);
  app.get("/api/devices", () => {
    const [members, devices] = [readMembers(root).map(rightsOf), readDevices(root).map(summaryOf)];
    return Response.json({ public_url: publicUrl, members, devices } satisfies DeviceList);
  });
  app.post("/api/devices", async (context) => {
    const invitation = invite(root, publicUrl, await bodyOf(context, invitee));
    service.changed();
    return context.json(invitation);
  });
  app.delete("/api/devices/:id", (context) => {
    revokeDevice(root, context.req.param("id"));
    service.changed();
    return context.json({});
  });
  return app;
}

async function bodyOf<Schema extends v.GenericSchema>(
  { req }: Context,
  schema: Schema,
): Promise<v.InferOutput<Schema>> {
  const result = v.safeParse(schema, await req.json().catch(() => undefined));
  if (result.success) return result.output;
  throw new OrchestraError("invalid_argument", `Cannot take this request: ${result.issues[0].message}`);
}

function nothingHere(): Response {
  return refusal(404, "not_found", "There is nothing at this address");
}

/** Any other error may name a path of this machine. */
function refusalOf(error: Error): Response {
  const { code, message } = OrchestraError.from(error);
  const status = error instanceof OrchestraError && STATUSES[code];
  return status ? refusal(status, code, message) : refusal(500, "internal", "The request could not be answered");
}
