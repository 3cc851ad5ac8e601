import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

const END_OF_APACHE_TERMS = "END OF TERMS AND CONDITIONS";

/** The licences of the packages that these source files, which are relative to `root`, come from. */
export async function noticesFor(root: string, sources: string[]): Promise<string> {
  const read = (...path: string[]) => readFile(join(root, ...path), "utf8");
  const packageOf = (source: string) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(source)?.[0];
  const parts = ["The Cairn viewer includes this software."];
  for (const folder of [...new Set(sources.flatMap((source) => packageOf(source) ?? []))].sort()) {
    const { name, version, license } = JSON.parse(await read(folder, "package.json")) as Record<string, string>;
    const files = (await readdir(join(root, folder))).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    let texts = await Promise.all(files.map((file) => read(folder, file)));
    if (texts.length === 0) {
      // Such a package has its notices at the top of its sources, and only refers to the Apache terms.
      const code = await Promise.all(sources.filter((each) => packageOf(each) === folder).map((each) => read(each)));
      texts = [...new Set(code.flatMap((text) => /^\/\/ Copyright.*\n(\/\/.*\n)*/.exec(text)?.[0] ?? []))].sort();
      if (texts.length === 0) throw new Error(`${name} has no licence notice`);
      const apache = (await read("node_modules/typescript/LICENSE.txt")).split(END_OF_APACHE_TERMS)[0];
      if (license.includes("Apache-2.0")) texts.push(apache + END_OF_APACHE_TERMS);
    }
    parts.push(`==== ${name} ${version}: ${license} ====`, ...texts);
  }
  return parts.join("\n\n");
}
