import { table } from "./rig.ts";

table("a line's steps come in order", [
  ["cat a; echo x >> b; echo > x.ts; rm y.ts; mv a src", "read a, edit b, replace x.ts, remove y.ts, move a src/a"],
  ["cd src && sed -i s/a/b/ *.ts && git stash", "edit src/m.ts, git stash in src"],
  ["sed s/a/b/ a > t && mv t a", "replace t, edit a, remove t"],
  ["bash -lc 'nl -ba a | sed -n 1,9p'", "read a"],
  ["npx prettier --write x.ts", "unknown prettier x.ts"],
  ["ls; echo 'rm a' # rm b", ""],
  ["rm a; if", "unknown"],
]);
