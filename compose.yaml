# Put MYSQL_PASSWORD (letters and digits) and any DIBS_ settings in a file called .env, then run
# `docker compose up`. Its log has the set-up link. This file is for a TLS proxy on the same machine;
# compose.https.yaml does without one.
services:
  dibs:
    build: .
    env_file: .env
    environment:
      DIBS_DATABASE_URL: mysql://dibs:${MYSQL_PASSWORD:?set it in .env}@mysql/dibs
      DIBS_REDIS_URL: redis://redis
      # What a proxy on the host sends to the port below arrives from the network's gateway.
      DIBS_TRUSTED_PROXIES: ${DIBS_TRUSTED_PROXIES-172.29.83.1}
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["dibs:/var/lib/dibs"]
    depends_on:
      mysql: { condition: service_healthy }
      redis: { condition: service_started }
    stop_grace_period: 30s
    restart: unless-stopped

  mysql:
    image: mysql:8.4
    command: ["--innodb-buffer-pool-size=1G", "--binlog-expire-logs-seconds=259200"]
    environment:
      MYSQL_DATABASE: dibs
      MYSQL_USER: dibs
      MYSQL_PASSWORD: ${MYSQL_PASSWORD}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes: ["mysql:/var/lib/mysql"]
    healthcheck:
      test: ["CMD", "mysqladmin", "ping", "--host=127.0.0.1"]
      interval: 2s
      retries: 90
    restart: unless-stopped

  redis:
    image: valkey/valkey:8
    command: ["valkey-server", "--save", "", "--maxmemory", "512mb", "--maxmemory-policy", "allkeys-lru"]
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.83.0/24, gateway: 172.29.83.1 }]

volumes:
  dibs:
  mysql:
