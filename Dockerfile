FROM rust:1.95-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /var/lib/dibs dibs
COPY --from=build /source/target/release/dibs /usr/local/bin/
USER dibs
WORKDIR /var/lib/dibs
ENV DIBS_LISTEN=0.0.0.0:3000 DIBS_DATA_DIR=/var/lib/dibs
VOLUME /var/lib/dibs
EXPOSE 3000 80 443
ENTRYPOINT ["dibs"]
CMD ["serve"]
