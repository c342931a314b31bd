mod holds;
mod prices;
mod public_codes;
mod refunds;
mod refusals;
