import { resolve } from "node:path";

import { bundleViewer } from "./bundle.js";

if (process.argv.length !== 3) {
  console.error("usage: npm run build -- OUT_DIR");
  process.exit(2);
}
// npm moves to the workspace, and leaves the caller's folder in INIT_CWD.
await bundleViewer(resolve(process.env.INIT_CWD ?? ".", process.argv[2]));
