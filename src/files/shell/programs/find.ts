import { inside, nameOf, parentOf } from "../disk.ts";
import { recordUnknown } from "../record.ts";
import { type Arg, pathOf, type Status } from "../shell.ts";
import { plain, print, toAgent } from "../streams.ts";
import { compile, type Found, type Test } from "./find_expression.ts";
import type { Call } from "./program.ts";
import { removePath } from "./remove.ts";
import { filledIn, startApart } from "./wrappers.ts";

/** What the expression of one `find` asks for, and what it has gathered. */
interface Search {
  least: number;
  most: number;
  deletes: boolean;
  /** Directories come after their contents. */
  lastly: boolean;
  acts: boolean;
  printed: string;
  /** Each command of `-exec`, with the words that wait for it if it ends in `+`. */
  commands: { words: Arg[]; batch: string[] }[];
}

const MOST_FOUND = 400;

/** `find`. Where it cannot tell which files match, it follows each action once more, on an unknown file. */
export function find(call: Call): Status {
  const { args, shell, scope } = call;
  const first = args.findIndex((arg) => /^[-(!]/.test(arg ?? ""));
  const [roots, words] = first < 0 ? [args, []] : [args.slice(0, first), args.slice(first)];
  const search: Search = {
    least: 0,
    most: Infinity,
    deletes: false,
    lastly: false,
    acts: false,
    printed: "",
    commands: [],
  };
  const test = compile(words, (word, rest) => action(call, search, word, rest));
  // Walking a tree is slow, and pointless for names that only the agent sees.
  const matters = search.deletes || search.commands.length > 0 || (scope.listens && shell.outputs[1] !== toAgent);
  const understood = matters && !words.some((word) => /^-([HL]|follow|quit)$/.test(word ?? ""));
  const complete = understood && walk(call, roots.length > 0 ? roots : ["."], search, test);
  for (const { words, batch } of search.commands) {
    if (batch.length > 0) startApart(call, [...words.slice(0, -1), ...batch]);
    if (!complete) startApart(call, filledIn(words, "{}", undefined));
  }
  if ((search.deletes && !complete) || words.some((word) => /^-f(print|ls)/.test(word ?? ""))) {
    recordUnknown(call, roots);
  }
  print(call, plain(complete ? search.printed : undefined));
  return undefined;
}

/** Goes through the trees level by level, so that a huge folder hides little. It tells whether it judged every file. */
function walk(call: Call, roots: readonly Arg[], search: Search, test: Test): boolean {
  const { shell } = call;
  let complete = !shell.disk.stirred;
  const queue: [word: Arg, path: Arg, depth: number][] = roots.map((word) => [word, pathOf(shell, word), 0]);
  const waiting: Found[] = [];
  const visit = (found: Found): void => {
    const status = test(found);
    if (status === undefined) complete = false;
    if (status && !search.acts) search.printed += `${found.word}\n`;
  };
  for (const [word, path, depth] of queue) {
    if (word === undefined || path === undefined) return false;
    const type = shell.disk.typeOf(word.endsWith("/") ? shell.disk.real(path) : path);
    if (!type) continue;
    const found: Found = { word, path, type };
    if (depth >= search.least && type === "d" && search.lastly) waiting.unshift(found);
    else if (depth >= search.least) visit(found);
    if (type !== "d" || found.pruned || depth >= search.most) continue;
    const names = shell.disk.list(path);
    if (!names || queue.length + names.length > MOST_FOUND) complete = false;
    else for (const name of names) queue.push([`${word.replace(/\/$/, "")}/${name}`, inside(path, name), depth + 1]);
  }
  waiting.forEach(visit);
  return complete;
}

function action(call: Call, search: Search, word: string, rest: Arg[]): Test | undefined {
  if (/^-(m(in|ax)depth|depth|xdev|P)$/.test(word)) {
    if (word.startsWith("-m")) search[word === "-mindepth" ? "least" : "most"] = Number(rest.shift() ?? NaN);
    search.lastly ||= word === "-depth";
    return () => Number.isNaN(search.least + search.most) ? undefined : true;
  }
  if (!/^-(print0?|delete|exec(dir)?)$/.test(word)) return undefined;
  search.acts = true;
  if (word.startsWith("-print")) return (found) => !!(search.printed += found.word + (word === "-print" ? "\n" : "\0"));
  if (word === "-delete") {
    search.deletes = search.lastly = true;
    return ({ path, type }) => {
      // An empty directory holds no work, and `find` removes no other.
      if (type !== "d") removePath(call, path);
      return true;
    };
  }
  const end = rest.findIndex((arg, at) => arg === ";" || (arg === "+" && rest[at - 1] === "{}"));
  if (end < 0) throw new SyntaxError("find's command has no end");
  const words = rest.splice(0, end + 1);
  const gathers = words.pop() === "+";
  const batch: string[] = [];
  search.commands.push({ words, batch });
  return ({ word: name, path }) => {
    if (word === "-execdir") return startApart(call, filledIn(words, "{}", `./${nameOf(path)}`), parentOf(path));
    return gathers ? batch.push(name) > 0 : startApart(call, filledIn(words, "{}", name));
  };
}
