import { join } from "node:path";
import { MIB } from "../sdk/base/limits.ts";
import { hostDirOf } from "../sdk/local/home.ts";
import { RotatingFile } from "../sdk/local/rotating_file.ts";

export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
export type LogLevel = typeof LOG_LEVELS[number];

export interface LogRecord {
  time: string;
  level: LogLevel;
  /** "host", or a plugin's id. */
  source: string;
  message: string;
}

/** One older file of this size is kept beside the current one. */
const ROTATE_BYTES = 5 * MIB;

export function logFileOf(root: string): string {
  return join(hostDirOf(root), "host.log");
}

/** The host's log, as lines of JSON. It never holds a call's arguments or result. */
export class Log {
  readonly #file: RotatingFile;

  constructor(
    path: string,
    private readonly level: LogLevel,
    private readonly echo?: (record: LogRecord) => void,
  ) {
    this.#file = new RotatingFile(path, ROTATE_BYTES);
  }

  write(level: LogLevel, source: string, message: string, fields?: object): void {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(this.level)) return;
    const record = { time: new Date().toISOString(), level, source, message, ...fields };
    try {
      this.echo?.(record);
      this.#file.append(`${JSON.stringify(record)}\n`);
    } catch {
      // A full disk or a closed terminal is no reason to stop serving.
    }
  }
}
