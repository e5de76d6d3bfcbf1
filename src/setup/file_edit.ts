/** What a run of setup is for. */
export interface SetupOptions {
  /** The agent's kind. */
  kind: string;
  /** tmux is allowed too. */
  tmux: boolean;
  /** Whether a program, by name or by path, is muxbus. */
  isMuxbus(program: string): boolean;
}

/** One thing that setup puts into one file. Both directions are pure, and undefined stands for no file. */
export interface FileEdit {
  /** What it is called in a report. */
  name: string;
  /** Its file, from the agent's config directory. */
  file: string;
  /** Set if the file is the user's, and so gets a backup: its text when it holds no settings. */
  blank?: string;
  /** The file with this part in it. Throws `bad_settings` if the file cannot be understood. */
  add(text: string | undefined): string | undefined;
  /** The file without it. `original` is the file as it was before setup. */
  remove(text: string, original: string | undefined): string | undefined;
  /** What the user should know or do, given the file with this part in it. */
  advice?(text: string): string[];
}

/** The words by which setup knows a file of its own. */
export const MARK: string = "Written by `muxbus setup`. Delete this line to keep your own changes.";

/** A whole file of ours. One that lacks the {@link MARK} is the user's, and is left alone. */
export function ownFile(name: string, file: string, content: string): FileEdit {
  return {
    name,
    file,
    add: (text) => text === undefined || text.includes(MARK) ? content : text,
    remove: (text) => text.includes(MARK) ? undefined : text,
    advice: (text) => text.includes(MARK) ? [] : [`${file} is your own, so it was kept; delete it to get muxbus's`],
  };
}
