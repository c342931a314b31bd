# Serves HTTPS with no proxy. Add DIBS_DOMAIN to .env, then run
# `docker compose --file compose.yaml --file compose.https.yaml up`.
services:
  dibs:
    environment:
      DIBS_DOMAIN: ${DIBS_DOMAIN:?set it in .env}
      # Visitors may now arrive from the gateway too, so it is no longer trusted. Those who come
      # by IPv6 all do, and share one address's limits: give the name no AAAA record.
      DIBS_TRUSTED_PROXIES: ${DIBS_TRUSTED_PROXIES-}
    ports: ["80:80", "443:443"]
