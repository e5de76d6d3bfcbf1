export { readScreen } from "../read_screen.ts";
