//! Tests of behaviour under floods of requests.

mod caches;
mod connections;
mod guards;
mod neighbours;
mod nginx;
mod rates;
mod wait_budget;
