#!/usr/bin/env bash
# Installs the committed nimtab outside the checkout, from git and from its packaged crate, and
# checks that each copy's main job writes exactly the committed tables, and that the published
# tables are reproduced. Given an absolute path, it builds the first copy with MPI, and leaves it there.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The two installations share their dependencies' builds.
export CARGO_TARGET_DIR=$work/target

git clone --quiet "$checkout" "$work/clone"
(cd "$work/clone" && cargo package --quiet --locked --no-verify)
mkdir "$work/unpacked"
tar -xzf "$CARGO_TARGET_DIR"/package/nimtab-*.crate -C "$work/unpacked" --strip-components 1

cd "$work"
# The tables do not depend on the optimiser, which is spent only where it saves more time than it
# takes. As in the test profile, the dependencies' hot code is compiled with ours.
cat >profile.toml <<'END'
[profile.release]
lto = "off"
opt-level = 2

[profile.release.package]
"*" = { opt-level = 0 }
csv-core = { opt-level = 2 }
rayon-core = { opt-level = 2 }
xxhash-rust = { opt-level = 2 }
END
install=(cargo install --quiet --locked --config profile.toml)
"${install[@]}" --root crate --path unpacked ${1:+--features mpi}
if (($#)); then install -D crate/bin/nimtab "$1"; fi
# The second copy starts from the first one's store, and so has little to compute.
"${install[@]}" --config profile.release.package.nimtab.opt-level=0 --root git --git "file://$work/clone" nimtab
for copy in crate git; do
  (cd "$copy" && bin/nimtab tables --store ../store)
  diff -r --exclude records clone/tables "$copy/tables"
  echo "installed from the $copy source, nimtab writes the committed tables"
done
crate/bin/nimtab reproduce --all --store store --out report.csv 2>&1 | grep " figures; "
