#!/usr/bin/env bash
# Installs the committed nimtab outside the checkout, from git and from its packaged crate, and
# checks that each copy's main job writes exactly the committed tables, and that the published
# tables are reproduced.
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
cargo install --quiet --locked --root git --git "file://$work/clone" nimtab
cargo install --quiet --locked --root crate --path unpacked
# The second copy starts from the first one's store.
for copy in git crate; do
  (cd "$copy" && bin/nimtab tables --store ../store)
  diff -r clone/tables "$copy/tables"
  echo "installed from the $copy source, nimtab writes the committed tables"
done
crate/bin/nimtab reproduce --all --out report.csv 2>&1 | grep " figures; "
