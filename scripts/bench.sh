#!/usr/bin/env bash
# B=claims, for example, runs one benchmark alone. COUPONS sizes the upgrade's database.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

need_servers
need_haproxy
want_pebble
for tool in wrk curl; do have $tool || from_system $tool $tool; done
cargo build --release --locked --package dibs-harness
read -ra chosen <<<"${B:-} ${COUPONS:+--coupons $COUPONS}"
exec "$target/release/dibs-harness" --dibs "$target/release/dibs" bench ${chosen[@]+"${chosen[@]}"}
