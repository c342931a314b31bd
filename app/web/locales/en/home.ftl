home-new-offer = New offer
home-results = Did it pay?
home-period = Period
home-dates = Other dates
home-dates-or-branch = Other dates, or one branch
home-all-branches = All branches
home-show-all = Show everything
home-format-day = %-d %b
home-format-month = %b %Y
# In a range of dates within one year, the end that names the year: "first" or "last".
home-year-comes = last

home-up = ↑ Up from { $before }
home-up-by = ↑ { $percent }% from { $before }
home-down = ↓ Down from { $before }
home-down-by = ↓ { $percent }% from { $before }
home-same = No change
home-coupons-paid = Coupons and offers brought in { $sales } for { $discount } of discount.
home-sales-paid = Flash sales took { $sales }.
home-compared = Changes are against { $dates }.
home-monthly = each month
home-values = Show the numbers

home-running = Running now
home-running-all = See all
home-running-empty = No offer is running right now.

home-attention = Needs attention
home-webhook = A webhook is failing
home-webhook-remedy = See why, and resend
home-refused =
    { $count ->
        [one] 1 message was refused
       *[other] { $count } messages were refused
    }
home-refused-remedy = See who was missed
home-stalled = Your messages are held up
home-stalled-remedy = See what is waiting
home-paused = A recurring drop is paused
home-paused-remedy = Resume it, or end it

home-column-coupon = Offer
home-by-sale = By flash sale
home-by-sale-rest = More flash sales
by-template-rest = More coupons and offers
by-source-rest = More sources
home-more-lines = Show { $count } more
home-export-has-all = The busiest 50 are listed here. The export has them all.
home-branches-by-month = These are picked from the branches that were busiest over whole calendar months.
home-branches-empty = There are no branches to show.
column-paid-orders = Paid orders
column-sold-in-sale = Flash sale
