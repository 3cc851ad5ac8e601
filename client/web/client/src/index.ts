export { Chunk } from "./chunk.js";
export * from "./client.js";
export * from "./errors.js";
export * from "./framing.js";
export * from "./geometry.js";
export * from "./mirror.js";
export * as protocol from "./protocol.js";
export type { CellToSet } from "./requests.js";
export * from "./transport.js";
