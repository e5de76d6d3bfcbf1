import type { View } from "../rig/view.ts";

/** Every view that replaces or covers its input box. */
export const VIEWS: View[] = [];
