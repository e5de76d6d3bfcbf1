import type { ScreenReading } from "../harnesses/screen.ts";
import { BusError } from "../platform/errors.ts";
import type { Key } from "./multiplexer.ts";

const APPROVAL = /^(yes|allow|approve|accept|proceed|confirm|continue|trust|ok|run)\b/i;

/**
 * The keys that choose `option` of the menu on a screen, or with none named its first, provided that is an approval.
 * Where the screen shows no menu that can be read, the digit is pressed, unless it would only land in an input box.
 */
export function approvalKeys({ menu, draft }: ScreenReading, option: string | undefined, force: boolean): Key[] {
  const digit = option ?? "1";
  if (!menu && draft !== undefined && !force) {
    throw new BusError("no_menu", "pressed nothing: the pane shows an input box and no menu", {
      hint: "look with `muxbus peek`, or use --force",
    });
  }
  if (!menu?.options.length) return [digit];
  const offer = menu.options.map(({ key, label }) => `${key}. ${label}`).join(", ");
  const chosen = menu.options.find(({ key }) => key === digit);
  if (!chosen) {
    throw new BusError("no_option", `pressed nothing: the menu has no option ${digit}`, { hint: `it offers ${offer}` });
  }
  if (option === undefined && !APPROVAL.test(chosen.label)) {
    throw new BusError("not_approval", `pressed nothing: option 1 is not an approval; the menu offers ${offer}`, {
      hint: "name your choice with --option",
    });
  }
  return chosen.keys ?? [chosen.key];
}
