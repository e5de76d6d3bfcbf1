// What tells a Linux machine from the others that may share its state directory, whatever its host name is.
//
// | Case                                    | Quick key          | Lasting key          | So      |
// | --------------------------------------- | ------------------ | -------------------- | ------- |
// | The host name changes                   | the same           | the same             | one     |
// | A reboot                                | another            | the same             | one     |
// | A reboot with no hardware address       | another            | none                 | by name |
// | Another machine, or a clone of an image | another            | another              | two     |
// | A container with a host name of its own | another            | none                 | two     |

// The kernel gives the machine's own namespace for host names this number.
const FIRST_UTS_NAMESPACE = "uts:[4026531838]";

/** A key that no other machine has at the same time. It may change at any reboot. */
export function quickKey(): string | undefined {
  try {
    // A namespace's number is used again once it has ended. The device of /etc then tells a container from a sandbox.
    return [text("/proc/sys/kernel/random/boot_id"), utsNamespace(), Deno.statSync("/etc").dev].join(" ");
  } catch {
    return undefined;
  }
}

/** Keys that outlast a reboot. Clones of one image have the same machine id, but not the same network hardware. */
export function lastingKeys(): string[] {
  if (utsNamespace() !== FIRST_UTS_NAMESPACE) return [];
  const machineId = text("/etc/machine-id");
  return [...Deno.readDirSync("/sys/class/net")].flatMap(({ name }) => {
    const address = hardwareAddress(`/sys/class/net/${name}`);
    return address ? [`${machineId} ${address}`] : [];
  });
}

/** The address of a network device, unless the device is virtual or its address was made up at boot. */
function hardwareAddress(device: string): string | undefined {
  try {
    Deno.lstatSync(`${device}/device`);
    const address = text(`${device}/address`);
    return text(`${device}/addr_assign_type`) === "0" && /[1-9a-f]/.test(address) ? address : undefined;
  } catch {
    return undefined;
  }
}

function utsNamespace(): string {
  return Deno.readLinkSync("/proc/self/ns/uts");
}

function text(path: string): string {
  return Deno.readTextFileSync(path).trim();
}
