import { checked } from "./oracle.ts";

checked("words expand as in bash", [
  ['rm "two words"', "remove two words"],
  ["rm two\\ words 'a' $'b' x\".\"ts", "remove two words, remove a, remove b, remove x.ts"],
  ["rm \\\na", "remove a"],
  ['f=a; d=src; rm $f "${d}/$f"', "remove a, remove src/a"],
  ["f='a b'; rm \"$f\"", ""],
  ["f='a b'; rm $f", "remove a, remove b"],
  ["f=a; f=b true; (f=x.ts); rm $f", "remove a"],
  ['f=(a "two words"); f+=(b); rm "${f[@]}"', "remove a, remove two words, remove b"],
  ['set -- a b; shift; rm "$@"', "remove b"],
  ['rm ~/h "~/a"', "remove home/h"],
  ['rm "$HOME/h" "$PWD"/a "$(pwd)/b"', "remove home/h, remove a, remove b"],
  ["rm {a,b} src/{a,deep/{n,o}.ts}", "remove a, remove b, remove src/a, remove src/deep/n.ts"],
  ["mv a{,.old}; touch t{1..2}", "move a a.old, edit t1, edit t2"],
  ["rm '{a,b}' \"*.ts\" \\?", ""],
  ["rm *.ts", "remove x.ts, remove y.ts"],
  ["rm [ab] s*/?.ts", "remove a, remove b, remove src/m.ts"],
  ["rm */a .h*", "remove lib/a, remove src/a, remove .hidden"],
  ["rm *den *.absent", ""],
  ["set -f; rm *.ts", ""],
  ["p='*.ts'; rm \"$p\"; rm $p", "remove x.ts, remove y.ts"],
  ["mv x.ts z.ts; rm *.ts", "move x.ts z.ts, remove y.ts, remove z.ts"],
  ['for f in *.ts; do mv "$f" "${f%.ts}.js"; done', "move x.ts x.js, move y.ts y.js"],
  ["f=src/a; rm ${f##*/} ${f/src/lib} $(dirname $f)/m.ts", "remove a, remove lib/a, remove src/m.ts"],
]);

checked("a word that only the shell can know gives no file step", [
  ['rm -f "$UNSET" a', "unknown, remove a"],
  ['echo > "$(date +a)"', "unknown"],
  ["f=a; grep -q text b && f=b; rm $f", "unknown"],
  ["f=a; read f < b; rm -f $f", "unknown"],
  ['rm -f "$(grep -q text a || echo a)"', "unknown"],
  ["f=a; . ./t; rm $f", "unknown t, unknown"],
  ["rm -f ~nobody-at-all/a t{1..99999}", "unknown, unknown"],
  ["$(date +rm) a", "unknown a"],
  ['cat "$UNSET"', ""],
]);
