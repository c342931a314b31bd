mod caches;
mod connections;
mod guards;
mod nginx;
mod rates;
