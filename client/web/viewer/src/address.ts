import type { Point } from "@cairn/client";

/** Takes the token out of the address's fragment, so that it is not shown, bookmarked or shared. */
export function takeToken(): string | undefined {
  const parts = location.hash.slice(1).split("&");
  const given = parts.find((part) => part.startsWith("token="));
  if (given === undefined) return undefined;
  const rest = parts.filter((part) => !part.startsWith("token=")).join("&");
  history.replaceState(null, "", location.pathname + location.search + (rest && `#${rest}`));
  // A plus is a letter of base64 tokens, and not a space.
  return new URLSearchParams(given.replaceAll("+", "%2B")).get("token") ?? undefined;
}

/** From `#camera=X,Y,Z,X,Y,Z`. */
export function cameraInAddress(): { from: Point; at: Point } | undefined {
  const numbers = new URLSearchParams(location.hash.slice(1)).get("camera")?.split(",").map(Number);
  if (numbers?.length !== 6 || !numbers.every(Number.isFinite)) return undefined;
  const [from, at] = [0, 3].map((first) => ({ x: numbers[first], y: numbers[first + 1], z: numbers[first + 2] }));
  return { from, at };
}

/** From `#name=NAME`. */
export function nameInAddress(): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get("name") ?? undefined;
}

/** Beside the page, so that it works behind a proxy's path too. */
export function socketAddress(): string {
  return new URL("ws", location.href).href.replace(/^http/, "ws");
}
