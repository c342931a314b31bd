# shellcheck shell=bash
# The people, coupons and goods that capture-release.sh puts into an installation.

register() {
  api "$1" POST /accounts "{\"username\": \"$1\", \"password\": \"$(fact password)\", \"email\": \"$1@example.com\"}" >/dev/null
  keep "$1_cookie" "$(cookie_of "$1")"
}

# Olive is the operator, and will own the shop. Of the shoppers, only Dee has not verified her address.
register_people() {
  local name
  keep password 'correct horse'
  form olive "$(grep --only-matching '/setup/.*' log)" username=olive "password=$(fact password)"
  keep olive_cookie "$(cookie_of olive)"
  for name in ana bo cy dee; do register "$name"; done
  run_jobs mail_verification
  for name in ana bo cy; do form "$name" "$(mailed_link "$name@example.com" /verify/)"; done
}

open_shop() {
  keep time_zone Asia/Shanghai
  keep shop "/shops/$(api olive POST /shops '{"name": "Corner Café", "currency": "USD", "country": "US",
    "time_zone": "'"$(fact time_zone)"'"}' | jq -r .id)"
  manage PATCH '' '{"colour": "#aa3300"}' >/dev/null
  keep branch "$(manage POST /branches '{"name": "North"}' | jq -r .id)"
  form cy "$(manage POST /invitations '{"role": "cashier", "branch": "North"}' | path_of .link)"
  keep invitation_link "$(manage POST /invitations '{"role": "manager"}' | path_of .link)"
  keep api_key "$(manage POST /api-keys '{"name": "Web shop", "scope": "checkout"}' | jq -r .key)"
  manage POST /api-keys '{"name": "Lost"}' >key.json
  keep revoked_api_key "$(jq -r .key key.json)"
  manage DELETE "/api-keys/$(jq -r .id key.json)"

  publish drop '{"name": "Tea 茶 🍵", "terms": "It'\''s \"one\" each;\nback\\slash", "valid_hours": 720}'
  publish guarded_drop '{"proof_of_work": true, "verified_only": true, "discount": {"kind": "free_item"}}'
  publish public_code '{"audience": "code", "public_code": "HELLO"}'
  publish gift '{"audience": "private", "per_person": 5, "stackable": true, "min_spend": 500,
    "discount": {"kind": "percent", "percent": 12.5, "cap": 1000}}'
  publish picky '{"audience": "private", "skus": ["MUG"], "holder_only": true, "restore_on_refund": false,
    "weekdays": ["sat", "sun"], "hours": {"from": "22:00", "until": "02:00"}, "branches": ["'"$(fact branch)"'"]}'
  manage POST "/templates/$(fact picky)/pause" >/dev/null
  manage POST "/templates/$(fact picky)/duplicate" >/dev/null
}

# Prints the path of the link in a field of its input.
path_of() { jq -r "$1"' | sub("^http://[^/]*"; "")'; }

# give REFERENCE HOLDER: prints the code of a new coupon.
give() { manage PUT "/coupons/$1" "{\"template_id\": \"$(fact gift)\", \"holder\": \"$2\"}" | jq -r .code; }

# hold ORDER CODE: holds a coupon for a week, on two units of $10.
hold() {
  manage PUT "/redemptions/$1" '{"codes": ["'"$2"'"], "holder": "customer:1", "hold_seconds": 604800,
    "lines": [{"id": "a", "sku": "A", "quantity": 2, "unit_price": 1000}]}' >/dev/null
}

buy() {
  hold "$@"
  manage POST "/redemptions/$1/confirm" >/dev/null
}

win_and_spend_coupons() {
  keep won_code "$(api ana POST "/drops/$(fact drop)/claims" "{\"ticket\": \"$(fact used_ticket)\"}" | jq -r .code)"
  manage POST "/templates/$(fact drop)/restock" '{"quantity": 5}' --header 'idempotency-key: restock-1' >/dev/null
  keep spent_code "$(give signup-1 customer:1)"
  keep held_code "$(give signup-2 customer:1)"
  keep revoked_code "$(give signup-3 customer:1)"
  manage POST "/coupons/$(manage GET "/coupons?code=$(fact revoked_code)" | jq -r '.items[0].id')/revoke" >/dev/null
  hold held "$(fact held_code)"
  buy public HELLO
  form cy "$(fact shop)/till" step=redeem "code=$(give signup-4 phone:+12127365000)" bill=10 once=till-1

  # No message is posted during the capture, and the tests give the webhook an address of their own.
  manage POST /webhooks '{"url": "'"$(node_url)"'/replaced-by-the-tests",
    "events": ["redemption.confirmed", "redemption.refunded"]}' >webhook.json
  keep webhook "$(jq -r .id webhook.json)"
  keep webhook_secret "$(jq -r .secret webhook.json)"
  buy paid "$(fact spent_code)"
  run_jobs announce
  manage PUT /redemptions/paid/refunds/first '{"lines": [{"id": "a", "quantity": 1}]}' >/dev/null

  keep series "$(manage POST /series '{"template_id": "'"$(fact drop)"'", "stock": 3, "open_minutes": 30,
    "cron": "0 12 1 * *"}' | jq -r .id)"
}

# sale NAME JSON: publishes a sale of mugs with these fields over plain ones, and keeps its ids.
sale() {
  local plain='{opens_at: (now - 60 | todate), closes_at: (now + 86400 | todate),
    pay_within_seconds: 86400, offers: [{sku: "MUG", price: 500, stock: 5, per_person: 1}]}'
  manage POST /flash-sales "$(jq --arg name "${1//_/ }" "{\$name} + $plain + ." <<<"$2")" >sale.json
  keep "$1" "$(jq -r .id sale.json)"
  keep "$1_offer" "$(jq -r '.offers[0].id' sale.json)"
  manage POST "/flash-sales/$(fact "$1")/publish" >/dev/null
}

sell_goods() {
  manage POST /products '{"sku": "MUG", "name": "Red mug", "price": 1200, "stock": 100}' >/dev/null
  base64 --decode >dot.png <<<iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==
  fetch olive "$(fact shop)/look/logo" --form picture=@dot.png >/dev/null
  keep picture_link "$(fetch olive "/api/v1$(fact shop)/products/MUG/picture" --request PUT --form picture=@dot.png |
    path_of .picture)"
  keep picture_sha256 "$(fetch nobody "$(fact picture_link)" | sha256sum | cut -d ' ' -f 1)"
  manage POST /products/MUG/write-off '{"quantity": 1, "note": "Chipped"}' >/dev/null
  manage PUT /deductions/parcel '{"lines": [{"sku": "MUG", "quantity": 4}]}' >/dev/null
  manage PUT /deductions/parcel/returns/first '{"lines": [{"sku": "MUG", "quantity": 1}]}' >/dev/null

  sale sale '{}'
  keep paid_order "$(grab ana "/offers/$(fact sale_offer)" orders | jq -r .id)"
  manage POST "/orders/$(fact paid_order)/pay" '{"payment_ref": "card-1"}' >/dev/null
  keep unpaid_order_token "$(grab bo "/offers/$(fact sale_offer)" orders | jq -r .token)"
}

# One session is signed out. Another is deleted behind the node's back, which it counts as drift.
cause_drift() {
  sign_in left ana
  keep signed_out_cookie "$(cookie_of left)"
  api left DELETE /session
  sign_in drifted ana
  api drifted GET /account >/dev/null
  sql 'DELETE FROM sessions ORDER BY expires_at DESC LIMIT 1'
  wait_until "drift was repaired" is_true 'SELECT COUNT(*) > 0 FROM drift'
}
