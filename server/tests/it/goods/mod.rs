mod deductions;
mod model;
mod orders;
mod products;
mod races;
mod sales;
mod warm_up;
