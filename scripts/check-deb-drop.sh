#!/usr/bin/env bash
# The part of check-deb.sh that runs in namespaces of its own: it follows the README from the installed
# package to a coupon, on ports 80 and 443, with pebble as the certificate authority.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

[ $$ = 1 ] || fail "Run make check-deb instead."
root="$1"
cd "$2"
domain=coupons.example
ip link set lo up
mount -t proc proc "$root/proc"

# wait_until WHAT COMMAND...
wait_until() {
  local deadline=$((SECONDS + 180))
  until "${@:2}" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || fail "It never came true that $1: $(cat ./*.log)"
    sleep 0.2
  done
}

start_pebble() {
  local new=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1)
  "${new[@]}" -subj /CN=root -keyout ca.key -out ca.pem 2>/dev/null
  "${new[@]}" -subj /CN=pebble -keyout pebble.key -out pebble.pem -CA ca.pem -CAkey ca.key \
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE 2>/dev/null
  jq --null-input '{pebble: {listenAddress: "127.0.0.1:14000", managementListenAddress: "127.0.0.1:15000",
    certificate: "pebble.pem", privateKey: "pebble.key", httpPort: 80, tlsPort: 443}}' >pebble.json
  pebble-challtestsrv -dns01 127.0.0.1:8053 -management 127.0.0.1:8055 -defaultIPv6 '' \
    -http01 '' -https01 '' -tlsalpn01 '' >dns.log 2>&1 &
  PEBBLE_VA_NOSLEEP=1 PEBBLE_WFE_NONCEREJECT=0 pebble -config pebble.json -dnsserver 127.0.0.1:8053 >pebble.log 2>&1 &
  wait_until "pebble started" curl --fail --noproxy '*' --cacert ca.pem --output issuer.pem https://127.0.0.1:15000/roots/0
}

unit() { sed -n "s/^$1=-\?//p" "$root/lib/systemd/system/dibs.service"; }

# No systemd runs here, so this takes the user, the privilege, the settings and the command from the unit.
as_the_unit() {
  local settings privilege
  mapfile -t settings < <(unit Environment && grep '^DIBS_' "$root$(unit EnvironmentFile)")
  privilege="-all,+$(unit AmbientCapabilities | sed 's/^CAP_//' | tr '[:upper:]' '[:lower:]')"
  exec env --ignore-environment PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin "${settings[@]}" \
    chroot "$root" setpriv --reuid "$(unit User)" --regid "$(unit User)" --clear-groups --no-new-privs \
    --inh-caps "$privilege" --ambient-caps "$privilege" --bounding-set "$privilege" "$@"
}

visit() {
  curl --silent --show-error --fail-with-body --noproxy '*' --cacert issuer.pem --cookie jar --cookie-jar jar \
    --resolve "$domain:80:127.0.0.1" --resolve "$domain:443:127.0.0.1" "$@"
}
post() { visit "https://$domain/api/v1$1" --header 'content-type: application/json' --data "$2"; }

start_pebble
sed -i "s/^#DIBS_DOMAIN=.*/DIBS_DOMAIN=$domain/" "$root/etc/dibs.env"
# Only this check needs the other two.
install -m 644 ca.pem "$root/etc/pebble.pem"
printf '%s\n' DIBS_ACME_URL=https://127.0.0.1:14000/dir DIBS_ACME_CA=/etc/pebble.pem >>"$root/etc/dibs.env"
read -ra start <<<"$(unit ExecStart)"
as_the_unit "${start[@]}" >dibs.log 2>&1 &
node=$!

wait_until "the set-up link was printed" grep "https://$domain/setup/" dibs.log
wait_until "HTTPS works" visit "https://$domain/readyz"
visit "$(grep --only-matching "https://$domain/setup/.*" dibs.log)" --output /dev/null \
  --data username=boss --data-urlencode 'password=correct horse'
shop="$(post /shops '{"name": "Café", "currency": "USD", "time_zone": "America/New_York", "country": "US"}' | jq -r .id)"
drop="$(post "/shops/$shop/templates" \
  '{"name": "Lunch", "discount": {"kind": "amount", "amount": 300}, "stock": 10, "per_person": 1}' | jq -r .id)"
post "/shops/$shop/templates/$drop/publish" '{}' >/dev/null

rm jar
visit --location "http://$domain/drops/$drop" --output page.html
grep --quiet Lunch page.html || fail "Port 80 did not lead to the drop."
post /accounts '{"username": "ana", "password": "correct horse"}' >/dev/null
post "/drops/$drop/claims" "$(post "/drops/$drop/tickets" '{}')" | jq --exit-status .code
(as_the_unit dibs audit)
kill "$node"
wait "$node"
