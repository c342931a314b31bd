customers-search = Email, phone, username or customer ID
customers-empty = Whoever gets a coupon from you, uses one of your codes or places an order will show up here.
customers-first-offer = Make an offer
customers-none-here = There are no more customers on this page.
customers-no-match = No customer’s email, phone number, username or ID starts with that.
customers-cut = These are the first { $count } matches. Type more to find the others.
customers-column-name = Customer
customers-column-coupons = Coupons
customers-column-uses = Used
customers-column-seen = Last seen
customers-coupon-count = { $count ->
        [one] 1 coupon
       *[other] { $count } coupons
    }
customers-use-count = { $count } used
customers-order-count = { $count ->
        [one] 1 order
       *[other] { $count } orders
    }
customers-seen = { $kind } · last seen { $time }
customers-coupon = Coupon
customers-coupons = Coupons
customers-coupons-empty = No coupons here.
customers-uses = Used
customers-orders = Orders
customers-offer = Offer
customers-valid-from = Valid from
customers-expires = Expires
customers-nobody = Anyone with the code
customers-deleted = Deleted account

find-label = Code, order, customer or offer
find-codes = Codes
find-more = See more
find-nothing = Nothing in this shop matches that.
find-tips = What you can find
find-tip-coupons = Coupons
find-tip-coupons-by = Type a code, or paste a coupon’s link
find-tip-orders = Orders
find-tip-orders-by = By the order’s number, or a part of it
find-tip-customers = Customers
find-tip-customers-by = By the start of an email, a phone number, a username or your own ID
find-tip-offers = Offers
find-tip-offers-by = By a word in the name

give = Give a coupon
give-lead = To say thank you, or sorry. You get a link and a QR code to pass on.
give-to = Who is it for?
give-to-hint = An email, a phone number or a username. For your own customer ID, choose that below.
give-kind = Identified by
give-kind-guess = Email, phone or username
give-kind-email = Email
give-kind-phone = Phone number
give-kind-username = Username
give-kind-customer = Customer ID
give-search = Find a coupon by name
give-newest = These are the newest { $count } coupons. Search to find an older one.
give-nothing = You have no coupon to give yet.
give-no-match = No coupon that you can give has that in its name.
give-mail = Delivery
give-notify = Email it to them too
give-submit = Give coupon
give-at-limit = They already have as many of this coupon as one person may.
give-sold-out = None of these is left. Add more on the offer’s page, or choose another.
give-pass-on = Pass it on
give-pass-on-hint = Send the link, or let them scan it. Anyone who has it can see the coupon.
give-another = Give another
done-given = Coupon given.
done-given-mailed = Coupon given. It will be emailed too, unless they have no verified address or have unsubscribed.
done-given-unmailed = Coupon given, but there is no email to send it to. Pass the link on.
