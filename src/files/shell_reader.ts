// The code that works out what a shell line or a git command would do. It is as large as the rest of a hook, so the
// caller of a hook gives a way to load it, and only a call that runs a shell line does so.
export { gitRisks } from "./git/risks.ts";
export { runsOfLine, stepsOfLine } from "./shell/steps.ts";
