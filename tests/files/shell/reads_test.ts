import { checked } from "./oracle.ts";

checked("a file whose text reaches the output is read", [
  ["cat a b", "read a, read b"],
  ["sed -n '1,20p' src/a", "read src/a"],
  ["sed -n -e 1p -- a", "read a"],
  ["head -n 5 a; tail -c +1 b; head -3 x.ts", "read a, read b, read x.ts"],
  ["nl -ba -w 3 a | sed -n '1,9p' | head", "read a"],
  ["cat < a", "read a"],
  ["< a tr -d '\\r'", "read a"],
  ["awk 'NR>=1 && NR<=9' a", "read a"],
  ["awk '{ print NR \": \" $0 }' a", "read a"],
  ["cat a >&2", "read a"],
  ["cat a 2>/dev/null || true", "read a"],
  ["cat a | tee t", "replace t, read a"],
  ["cat <(cat a)", "read a"],
  ["{ cat a; cat b; } | head", "read a, read b"],
  ["cat a > /dev/stdout", "read a"],
  ["bat -r 1:9 a; less b; jq . x.ts", "read a, read b, read x.ts", "they may not be installed"],
]);

checked("a file whose text goes elsewhere is not read", [
  ["cat a | wc -l", ""],
  ["cat a > t", "replace t"],
  ["cat a > /dev/null", ""],
  ["cat a &> /dev/null", ""],
  ["(cat a) > t 2>&1", "replace t"],
  ["exec > t; cat a", "replace t"],
  ["grep -c text a; cat a | grep -q text", ""],
  ["x=$(cat a)", ""],
  ["sed -n '$=' a", ""],
  ["awk 'END { print NR }' a", ""],
  ["cat absent src", ""],
  ["wc -l < a; < b", ""],
  ["cat --help a | wc", ""],
]);
