import { counted } from "../../platform/text.ts";
import type { Pass } from "../pass.ts";
import { takeLetters } from "../record/inbox.ts";
import { staleNotice } from "./stale.ts";

const MAX_LINES = 6;

/** Takes all that the calling agent has yet to hear of files, as lines. It is about to read the files in `reading`. */
export async function takeNotices(pass: Pass, reading: string[]): Promise<string[]> {
  const { paths, lines } = await takeLetters(pass.draft, pass.me.key);
  const stale = await staleNotice(pass, paths, reading);
  const left = lines.length - MAX_LINES;
  return [
    ...lines.slice(0, MAX_LINES),
    ...left > 0 ? [`${counted(left, "more notice")} of this kind; \`muxbus who PATH\` tells of any file`] : [],
    ...stale ? [stale] : [],
  ];
}
