import type { StartFlags } from "../start_flags.ts";

/** Copilot CLI's flags. */
export const FLAGS: StartFlags = {
  lasting:
    `--add-dir= --additional-mcp-config= --agent= --allow-all --allow-all-paths --allow-all-tools --allow-all-urls
    --allow-tool* --allow-url* --assisted-approval --autopilot --available-tools* --banner --context= --deny-tool*
    --deny-url* --disable-builtin-mcps --disable-mcp-server= --disallow-temp-dir --enable-memory --excluded-tools*
    --experimental --mode= --model= --no-ask-user --no-auto-update --no-color --no-custom-instructions --no-mouse --plan
    --plugin-dir= --reasoning-effort= --screen-reader --secret-env-vars* --trust-folder --yolo`,
  once: `--acp --attachment= -C= --connect= --continue --fleet -i= --interactive= -n= --name= --output-format= -p=
    --prompt= -r= --resume= -s --silent --session-id= --share= --share-gist`,
};
