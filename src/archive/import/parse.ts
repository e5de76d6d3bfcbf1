import { createHash } from "node:crypto";
import { BusError } from "../../platform/errors.ts";
import { Contents } from "./contents.ts";
import { ImportError, parseOrThrow } from "../errors.ts";
import { readLegacy } from "./legacy_formats.ts";
import { EXPORT_VERSION, itemSchema } from "../format.ts";
import { type ByteSource, MAX_DOCUMENT, readLines } from "../lines.ts";
import type { Spool } from "../spool.ts";

/** A file that was read to its end and found sound. */
export interface Archive {
  source: "muxbus" | "bermuda" | "herdlet";
  /** The same for the same file. */
  digest: string;
  contents: Contents;
}

/** Reads and checks all of a file in any of the three formats. Its messages go to `spool`. Throws `bad_file`. */
export function parseArchive(input: ByteSource, name: string, spool: Spool, now: number): Archive {
  const hash = createHash("sha256");
  const contents = new Contents(spool, now);
  const lines = (function* (): Generator<Line, void> {
    let number = 0;
    for (const line of readLines(input)) {
      const text = line.trim();
      number++;
      if (text === "") continue;
      hash.update(text);
      yield { text, number };
    }
  })();
  try {
    const first = lines.next().value;
    if (!first) throw new ImportError(1, "the file is empty");
    const read = isRecord(first) ? readExport : readDocument;
    const source = read(first, lines, contents);
    contents.finish();
    return { source, digest: hash.digest("hex"), contents };
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
    throw new BusError("bad_file", `${name}, line ${error.line}: ${error.message}`, {
      hint: "nothing was imported",
      details: { line: error.line },
    });
  }
}

interface Line {
  text: string;
  number: number;
}

function isRecord({ text }: Line): boolean {
  try {
    return typeof JSON.parse(text).type === "string";
  } catch {
    return text.includes('"muxbus-export"');
  }
}

function readExport(first: Line, rest: Iterable<Line>, contents: Contents): Archive["source"] {
  const schema = itemSchema();
  const { type, version } = parseLine(first) as Record<string, unknown>;
  if (type !== "muxbus-export") throw new ImportError(first.number, "the export's header line is missing");
  if (typeof version === "number" && version > EXPORT_VERSION) {
    throw new ImportError(first.number, `the export has version ${version}, which needs a newer muxbus`);
  }
  const header = parseOrThrow(schema, parseLine(first), () => first.number);
  contents.add(header, () => first.number);
  let [records, last, ended] = [0, first.number, false];
  for (const line of rest) {
    last = line.number;
    if (ended) throw new ImportError(last, "it comes after the end line");
    const item = parseOrThrow(schema, parseLine(line), () => last);
    if (item.type === "muxbus-export") throw new ImportError(last, "it is a second header");
    if (item.type !== "end") {
      contents.add(item, () => last);
      records++;
    } else if (item.records === records) ended = true;
    else throw new ImportError(last, `the end line counts ${item.records} records, but there are ${records}`);
  }
  if (!ended) throw new ImportError(last, "the export is cut short: it has no end line");
  return "muxbus";
}

function parseLine({ text, number }: Line): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new ImportError(number, "it is not valid JSON");
  }
}

function readDocument(first: Line, rest: Iterable<Line>, contents: Contents): Archive["source"] {
  let text = "\n".repeat(first.number - 1) + first.text;
  let last = first.number;
  for (const line of rest) {
    text += "\n".repeat(line.number - last) + line.text;
    last = line.number;
    if (text.length > MAX_DOCUMENT) throw new ImportError(last, "it is no muxbus export, and over the limit of 64 MiB");
  }
  const { source, records } = readLegacy(text);
  for (const { item, line } of records) contents.add(item, line);
  return source;
}
