import { BusError } from "../platform/errors.ts";
import { removeIfPresent, statIfPresent } from "../platform/files.ts";
import { isListening } from "../platform/unix_socket.ts";
import { VERSION } from "../platform/version.ts";
import { stateDir } from "../platform/state_dir.ts";
import { busDir } from "../store/location.ts";
import { socketAddress } from "../client/address.ts";
import type { Cli } from "./cli.ts";
import { ALL_COMMANDS } from "./commands.ts";
import type { Group } from "./definition.ts";
import { asksForVersion } from "./route.ts";

// The release whose behaviour is kept. Scripts compare this line.
const HERDLET_VERSION = "herdlet 0.6.2";

// Some of these are muxbus commands too, with another meaning.
const BERMUDA_ONLY =
  /^(board(-wide)?|check|daemon|doctor|ensure|(work)?flow|forum|hook|job|memory|run(-once)?|sentinel|start|stop|usage)$/;

/** The commands that help lists under a program name. */
export function commandsOf(program: string): Group {
  if (program !== "bermuda") return ALL_COMMANDS;
  return {
    ...ALL_COMMANDS,
    brief: "This is muxbus, which stands in for `bermuda thread` and for no other part of bermuda",
    examples: ["bermuda thread log", "bermuda thread --help"],
    routes: { thread: ALL_COMMANDS.routes.thread! },
  };
}

/** Answers or refuses a command line that means something else under the old name. False if it is an ordinary one. */
export function answerAsReplaced(cli: Cli, [first = ""]: string[]): boolean {
  if (cli.program === "bermuda" && BERMUDA_ONLY.test(first)) {
    throw new BusError("usage", `this is muxbus, which replaces \`bermuda thread\` but not \`bermuda ${first}\``, {
      hint: "call the real bermuda by its full path",
    });
  }
  if (cli.program !== "herdlet" || !asksForVersion(first)) return false;
  cli.print(HERDLET_VERSION);
  cli.notice(`this is muxbus ${VERSION} (deno ${Deno.version.deno})`);
  return true;
}

/** Looks after those who expect the old program's files in the home directory. It never fails a command. */
export async function bridgeOldPaths(cli: Cli): Promise<void> {
  try {
    const home = cli.env.HOME;
    // A bus in another state directory may be temporary, so it must not take over the old program's paths.
    if (!home || busDir(cli.env) !== stateDir({ HOME: home })) return;
    if (cli.program === "bermuda") noteOldThreads(cli, `${home}/.bermuda`);
    else await linkSocket(cli, `${home}/.herdlet.sock`);
  } catch {
    // The command itself needs neither path.
  }
}

function noteOldThreads(cli: Cli, directory: string): void {
  if (statIfPresent(stateDir(cli.env)) || !statIfPresent(`${directory}/bermuda.db`)) return;
  cli.notice(`this is muxbus, which does not see the threads and claims in ${directory}; see \`muxbus import --help\``);
}

async function linkSocket(cli: Cli, link: string): Promise<void> {
  const { path, named } = socketAddress(cli.env, cli.socketFlag);
  if (named || await Deno.readLink(link).then(() => true, () => false)) return;
  if (statIfPresent(link)?.isSocket) {
    if (await isListening(link)) {
      return cli.notice(`another daemon listens on ${link}; stop it, or its clients may miss this bus`);
    }
    removeIfPresent(link);
  }
  Deno.symlinkSync(path, link);
}
