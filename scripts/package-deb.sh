#!/usr/bin/env bash
# Prints the path of the Debian package that it makes. On a system without dpkg, it makes none.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

if ! have dpkg-deb; then
  say "There is no dpkg here, so no .deb is made."
  exit
fi
have dpkg-shlibdeps || from_system dpkg-dev dpkg

read -r _ version < <("$target/release/dibs" --version)
architecture="$(dpkg --print-architecture)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
files="$scratch/files"
umask 022

install -D -m 755 "$target/release/dibs" "$files/usr/bin/dibs"
# Settings may hold passwords. systemd reads them as root.
install -D -m 600 packaging/dibs.env "$files/etc/dibs.env"
install -D -m 644 LICENSE "$files/usr/share/doc/dibs/copyright"
cp -R README.md docs "$files/usr/share/doc/dibs"
mkdir -p "$files/lib/systemd/system" "$files/DEBIAN" "$scratch/debian" "$target/package"
sed -n '/^\[Unit\]/,$p' docs/dibs.service | sed 's|/usr/local/bin/|/usr/bin/|' >"$files/lib/systemd/system/dibs.service"
install -m 755 packaging/{postinst,prerm,postrm} "$files/DEBIAN"
echo /etc/dibs.env >"$files/DEBIAN/conffiles"

# dpkg-shlibdeps runs only beside a debian/control.
touch "$scratch/debian/control"
libraries="$(cd "$scratch" && dpkg-shlibdeps -O files/usr/bin/dibs)"
# Dibs runs the servers itself, so it needs only MariaDB's programs, and not its service.
cat >"$files/DEBIAN/control" <<CONTROL
Package: dibs
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-Dibs} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$files" | cut -f1)
Depends: ${libraries#shlibs:Depends=}, adduser, ca-certificates, init-system-helpers, mariadb-server-core (>= 1:10.11), mariadb-client-core, redis-server | valkey-server
Section: web
Priority: optional
Description: self-hosted coupons and flash sales
 A merchant publishes a coupon or a few scarce goods, a crowd grabs them on
 their phones, and exactly the right number of people win.
CONTROL

package="$target/package/dibs_${version}_$architecture.deb"
dpkg-deb --root-owner-group -Zgzip --build "$files" "$package" >&2
echo "$package"
