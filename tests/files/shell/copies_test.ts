import { checked } from "./oracle.ts";

checked("mv names the final destination", [
  ["mv a b", "move a b"],
  ["mv a b lib/", "move a lib/a, move b lib/b"],
  ["mv -t lib a; mv --target-directory=src b", "move a lib/a, move b src/b"],
  ["mv src lib", "move src lib/src"],
  ["mv -T src new", "move src new"],
  ["mv src new && rm new/a src/a", "move src new, remove new/a"],
  ["mkdir -p new/er && mv a new/er", "move a new/er/a"],
  ["mv -n a b; mv -i a b; mv --no-clobber a lib", ""],
  ["mv -n a t; mv -nf b x.ts", "move a t, move b x.ts"],
  ["mv -b a b", "replace b~, move a b"],
  ["mv absent a; mv a b x.ts; mv a absent/; mv a .; mv src a; mv -T src lib; mv src src/deep", ""],
  ['mv a "$(date +t)"', "unknown a"],
]);

checked("a copy replaces its destination", [
  ["cp a b", "replace b"],
  ["cp a b lib", "replace lib/a, replace lib/b"],
  ["cp /dev/null a", "replace a"],
  ["cp -r lib/. src", "replace src/a"],
  ["cp -rT lib src", "replace src/a"],
  ["cp -a lib src", "replace src/lib/a"],
  ["cp -rn src/. lib", "replace lib/m.ts, replace lib/deep/n.ts"],
  ["cp -n a b; cp -if a b; cp lib src; cp absent a; cp a a", ""],
  ["install -m 644 a b; install -d lib; install -D a new/t", "replace b, replace new/t"],
  ["ln -sf a b; ln -f a x.ts", "replace b, replace x.ts"],
  ["ln -s a b; ln a x.ts", ""],
  ["rsync -a lib/ src", "replace src/a", "it may not be installed"],
  ["rsync -a --delete --exclude deep lib/ src/", "remove src/m.ts, replace src/a", "it may not be installed"],
  ["rsync -a lib src; rsync a b", "replace src/lib/a, replace b", "it may not be installed"],
  ["rsync -an lib/ src; rsync lib/ src; rsync -a --ignore-existing lib/ src", "", "it may not be installed"],
  ["rsync -a host:lib/ src", "unknown host:lib src", "no server"],
]);
