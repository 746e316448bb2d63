#!/usr/bin/env bash
# ./lab rehearse-binder: repo2docker's steps, in its order, without Docker. See docs/binder.md.
set -euo pipefail
# shellcheck source=src/tools/setup.sh
. "$LAB_ROOT/src/tools/setup.sh"

for program in git setpriv unshare taskset ip; do
  type -P "$program" >/dev/null || fail "the rehearsal needs Linux with $program."
done
[ "$(id -u)" -eq 0 ] ||
  fail "the rehearsal needs root, to change user and cut off the network. See docs/binder.md."
conda=$(find_conda)

image=$(mktemp -d /tmp/binder-rehearsal.XXXXXX)
trap 'rm -rf "$image"' EXIT
chmod 755 "$image"
home=$image/jovyan prefix=$image/notebook
user=$(id -u nobody) group=$(id -g nobody)

# Nothing of this shell's environment goes along, and the conda environment is not activated.
# Java looks a home up in /etc/passwd, where Binder's user has one and ours does not.
as_user=(
  setpriv --reuid "$user" --regid "$group" --clear-groups
  env -i HOME="$home" PATH="$prefix/bin:/usr/bin:/bin" LANG=C.UTF-8
  JAVA_TOOL_OPTIONS="-Duser.home=$home"
)

say "Cloning the last commit as the user's home. Uncommitted changes are left out."
git -c safe.directory='*' clone --quiet --no-hardlinks "$LAB_ROOT" "$home"

say "Building the environment from binder/environment.yml alone"
(
  LAB_ENVIRONMENTS=$image
  use_separate_home
  CONDA_PKGS_DIRS=$image/packages "$conda" env create --quiet --yes --prefix "$prefix" \
    --file "$home/binder/environment.yml"
)
rm -rf "$image/packages"
chown -hR "$user:$group" "$home" "$prefix"
cd "$home"

say "Running binder/postBuild as a user who is not root"
"${as_user[@]}" binder/postBuild

say "Visiting lessons through binder/start, on one CPU and with no network"
cpu=$(taskset --cpu-list --pid $$ | sed 's/.*: \([0-9]*\).*/\1/')
unshare --net sh -c 'ip link set lo up && exec "$@"' sh \
  taskset --cpu-list "$cpu" "${as_user[@]}" binder/start python src/tools/visit_lessons.py "$@"
say "The rehearsal passed."
