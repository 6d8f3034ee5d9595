/** What `transport.team` and the dashboard say to each other about members and their devices. */
import { defineEvents, v } from "@orchestra/sdk/contract";

export const ROLES = ["viewer", "agent", "reviewer", "admin"] as const;
export type Role = typeof ROLES[number];

/** Whom a pairing code is for. A member who exists keeps their rights, and a new one is a reviewer by default. */
export const invitee = v.object({
  member: v.string(),
  role: v.optional(v.picklist(ROLES)),
  commands: v.optional(v.boolean()),
});
export type Invitee = v.InferOutput<typeof invitee>;

export interface Rights {
  member: string;
  role: Role;
  commands: boolean;
}

export interface Invitation extends Rights {
  /** The id that the device will have. */
  device: string;
  code: string;
  /** The dashboard's public address, with the code in its fragment. */
  link: string;
  expires_at: string;
}

export interface DeviceSummary extends Rights {
  id: string;
  name: string;
  paired_at: string;
  push: boolean;
  /** Why the latest push did not reach its service. */
  push_error?: string;
}

export interface DeviceList {
  public_url: string;
  members: Rights[];
  devices: DeviceSummary[];
}

/** What a paired device is told as it connects. */
export interface DeviceTicket {
  user: string;
  workspace: string;
  device: DeviceSummary;
  /** The names of the tools that its role may call. */
  tools: string[];
  /** The host's public VAPID key, to which a browser binds its push subscription. */
  pushKey: string;
}

export const pairingRequest = v.object({
  code: v.pipe(v.string(), v.maxLength(100)),
  name: v.pipe(
    v.string(),
    v.trim(),
    v.regex(/^[^\p{Cc}\p{Bidi_Control}]{1,60}$/u, "a device's name is one line of 1 to 60 characters"),
  ),
});

/** What a browser's `PushSubscription.toJSON` gives. The keys are a P-256 point and 16 bytes, in base64url. */
export const pushSubscription = v.object({
  endpoint: v.pipe(v.string(), v.maxLength(4096)),
  keys: v.object({
    p256dh: v.pipe(v.string(), v.regex(/^[\w-]{87}=?$/, "p256dh must be 65 bytes in base64url")),
    auth: v.pipe(v.string(), v.regex(/^[\w-]{22}(==)?$/, "auth must be 16 bytes in base64url")),
  }),
});
export type Subscription = v.InferOutput<typeof pushSubscription>;

/** All that a push holds. */
export interface PushMessage {
  title: string;
  /** The dashboard's path that a tap opens. */
  path: string;
}

export const teamEvents = defineEvents({ "device.changed": v.object({}) });
