/** A shell line that ends at the cursor, with its quoting removed. */
export interface Line {
  /** The finished words after the program's name, without redirections. */
  words: string[];
  /** The word under the cursor. */
  partial: string;
  /** The quote that is still open, or "". */
  quote: string;
  /** The word under the cursor follows `<` or `>`. */
  redirects: boolean;
}

/** Splits a line as a shell would, but expands and runs nothing. fish also has escapes between single quotes. */
export function splitLine(text: string, shell: string = "bash"): Line {
  const escapable: Record<string, string> = { '"': '"$`\\\n', "'": shell === "fish" ? "'\\" : "" };
  const words: string[] = [];
  let word: string | undefined;
  let quote = "";
  let redirects = false;
  const endWord = (): void => {
    if (word === undefined) return;
    if (!redirects) words.push(word);
    [word, redirects] = [undefined, false];
  };
  for (let index = 0; index < text.length; index++) {
    const [char, next = ""] = [text[index]!, text[index + 1]];
    if (char === "\\" && (!quote || (escapable[quote] && escapable[quote]!.includes(next)))) {
      index++;
      if (next !== "\n") word = (word ?? "") + next;
    } else if (quote ? char === quote : char === "'" || char === '"') {
      [word, quote] = [word ?? "", quote ? "" : char];
    } else if (quote || !/[ \t\n<>]/.test(char)) {
      word = (word ?? "") + char;
    } else {
      const isArrow = char === "<" || char === ">";
      if (isArrow && /^\d$/.test(word ?? "")) word = undefined;
      endWord();
      redirects ||= isArrow;
    }
  }
  const program = words.findIndex((first) => !/^\w+=/.test(first));
  return { words: words.slice(program + 1), partial: word ?? "", quote, redirects };
}
