import type { FileEdit } from "../harnesses/setup.ts";

/** The sentence by which setup recognises a file that it wrote. */
export const MARK: string = "Written by `muxbus setup`. Delete this line to keep your own changes.";

/** A whole file of muxbus's. A file that lacks the {@link MARK} is the user's, and is left alone. */
export function ownFile(name: string, file: string, content: string): FileEdit {
  return {
    name,
    file,
    add: (text) => text === undefined || text.includes(MARK) ? content : text,
    remove: (text) => text.includes(MARK) ? undefined : text,
    advice: (text) => text.includes(MARK) ? [] : [`${file} is your own, so it was kept; delete it to get muxbus's`],
  };
}
