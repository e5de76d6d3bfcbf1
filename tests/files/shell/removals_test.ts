import { checked } from "./oracle.ts";

checked("rm removes what it really would", [
  ["rm a b", "remove a, remove b"],
  ["rm -rf src/ absent", "remove src"],
  ["rm src -R", "remove src"],
  ["/bin/rm -- a; \\rm b; unlink x.ts", "remove a, remove b, remove x.ts"],
  ["shred -n 1 -u a", "remove a"],
  ["rm link", "remove link"],
  ["rm src; rm -f lib; rm -d home; rmdir src", ""],
  ['rm -rf . src/.. "" a/', ""],
  ["rm -i a; rm -rI src", ""],
  ["rm -if a; yes | rm -i b", "remove a, remove b"],
  ["rm a --help; rm --version b", ""],
  ["rm a; rm a", "remove a"],
  ["rm link/../a", "remove src/a"],
]);

checked("find and xargs remove the files that can be told", [
  ["find . -name '*.ts' -delete", "remove x.ts, remove y.ts, remove src/m.ts, remove src/deep/n.ts"],
  ["find src -maxdepth 1 -type f ! -name a -exec rm {} +", "remove src/m.ts"],
  [
    "find src lib \\( -name a -o -iname 'N.*' \\) -exec rm -f {} \\;",
    "remove src/a, remove lib/a, remove src/deep/n.ts",
  ],
  ["find . -path ./src -prune -o -name a -print0 | xargs -0 rm", "remove a, remove lib/a"],
  ["find . -type d -name deep -exec rm -r {} +", "remove src/deep"],
  ["find lib -type f -execdir mv {} z \\;", "move lib/a lib/z"],
  ["find lib -type f -exec sh -c 'echo > \"$1\"' _ {} \\;", "replace lib/a"],
  ['find lib -type f | while IFS= read -r f; do rm "$f"; done', "remove lib/a"],
  ["while read f; do rm $f; done < <(ls *.ts)", "remove x.ts, remove y.ts"],
  ["rm $(find lib -name a)", "remove lib/a"],
  ["echo a b | xargs rm", "remove a, remove b"],
  ["printf '%s\\n' a b | xargs -I % mv % %.old", "move a a.old, move b b.old"],
  ["ls lib | xargs -n1 rm", "remove a"],
  ["find . -name '*.pyc' -delete; find src -type d -delete", ""],
  ["find . -name '*.ts'; find . -type f -exec grep -l x {} + | xargs wc -l", ""],
  ["find src -mtime +9 -delete", "unknown src"],
  ["find src -type f -exec grep -q absent {} \\; -delete", "unknown src"],
  ["grep -l text a | xargs rm", "unknown"],
]);
