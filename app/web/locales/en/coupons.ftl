format-time = %-d %b %Y, %H:%M
format-date = %-d %b %Y
format-near-time = %-d %b, %H:%M
format-near-date = %-d %b
end-of-day = the end of { $date }
list-separator = { ", " }
zone-note = Times are in { $zone }.

worth-amount = { $amount } off
worth-percent = { $figure }% off
worth-free = Free item
condition-minimum = When you spend { $amount } or more
condition-cap = Up to { $amount } off
condition-whole-shop = On anything in the shop
condition-skus = { $more ->
    [0] Only on { $skus }
   *[other] Only on { $skus } and { $more } more
}
valid-days = Valid for { $count ->
    [one] 1 day
   *[other] { $count } days
}
valid-hours = Valid for { $count ->
    [one] 1 hour
   *[other] { $count } hours
}
valid-from = Usable from { $time }
valid-until = Use by { $time }
stock-left = { $left } of { $total } left
per-person = { $count } per person
terms = Terms

status-unused = Unused
status-held = In use
status-used = Used
status-expired = Expired
status-revoked = Revoked
phase-draft = Draft
phase-upcoming = Upcoming
phase-open = Running
phase-paused = Paused
phase-closed = Ended
phase-sold-out = Sold out

condition-shipping = Off shipping
condition-days = { $names } only
condition-hours = { $names } only
condition-branches = Only at { $names }
condition-holder = Only for the person it was given to
condition-stackable = Can be combined with other coupons
day-mon = Mon
day-tue = Tue
day-wed = Wed
day-thu = Thu
day-fri = Fri
day-sat = Sat
day-sun = Sun
