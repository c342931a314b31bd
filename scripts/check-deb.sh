#!/usr/bin/env bash
# Installs the Debian package in a bare Debian 12, checks its unit, and runs a drop from it over HTTPS.
# It needs root. The bare system is made once, in $DEBOOTSTRAP or the cache, and each run takes a copy.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

[ "$(id -u)" = 0 ] || fail "Run this as root: it uses chroot."
need_shell_tools
want_pebble
for tool in debootstrap:debootstrap ip:iproute2 openssl:openssl; do
  have "${tool%:*}" || from_system "${tool#*:}" ""
done

bare="${DEBOOTSTRAP:-$cache/debootstrap}"
# debootstrap removes its own folder last, so one that is still there marks an interrupted run.
if [ ! -x "$bare/usr/bin/apt-get" ] || [ -d "$bare/debootstrap" ]; then
  say "Making a bare Debian 12 in $bare"
  debootstrap --variant=minbase bookworm "$bare" >&2
fi
package="$(scripts/package-deb.sh)"
scratch="$(mktemp -d /tmp/dibs-deb.XXXXXX)"
trap 'rm -rf --one-file-system "$scratch"' EXIT
root="$scratch/root"
cp -a "$bare" "$root"
cp /etc/resolv.conf /etc/hosts "$root/etc"
cp "$package" "$root/tmp/dibs.deb"
# No package may start its service.
printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$root/usr/sbin/policy-rc.d"
in_root() { DEBIAN_FRONTEND=noninteractive LC_ALL=C chroot "$root" "$@"; }

say "Installing $package"
in_root apt-get update -qq
in_root apt-get install -y -qq --no-install-recommends /tmp/dibs.deb >"$scratch/installed" 2>&1 ||
  fail "It did not install: $(cat "$scratch/installed")"
grep 'set-up link' "$scratch/installed"
[ -L "$root/etc/systemd/system/multi-user.target.wants/dibs.service" ] || fail "The unit is not enabled."

# These namespaces have no network but loopback, and every process and mount ends with them.
say "Running a drop"
unshare --net --mount --pid --fork --kill-child scripts/check-deb-drop.sh "$root" "$scratch"

# systemd comes only now, so that it cannot hide a dependency that the package lacks.
say "Checking the unit"
in_root apt-get install -y -qq --no-install-recommends systemd >"$scratch/installed" 2>&1 ||
  fail "systemd did not install: $(cat "$scratch/installed")"
# Some faults are only printed, and leave the exit code at 0.
faults="$(unshare --mount --pid --fork --mount-proc="$root/proc" \
  chroot "$root" systemd-analyze verify /lib/systemd/system/dibs.service 2>&1)" || fail "$faults"
[ -z "$faults" ] || fail "$faults"

say "Purging"
in_root dpkg --purge dibs
[ -f "$root/var/lib/dibs/secret" ] || fail "The purge deleted the data."
say "The package works."
