reason-unknown_sku = The shop has no product with this SKU.
reason-sku_taken = A product already has this SKU.
reason-not_picture = Choose a JPEG, PNG or WebP picture of at most 64 megapixels.
reason-picture_too_large = The picture is over { $megabytes } MB.
reason-sale_not_open = This sale hasn’t opened yet.
reason-sale_closed = This sale is over.
reason-too_few_left = There aren’t that many left. Unpaid orders come back on sale, so it may be worth another look.
reason-over_own_limit = That would be more than one person may buy in this sale.
reason-order_cancelled = This order was cancelled.
reason-order_paid = This order is already paid.
reason-order_not_paid = Only a paid order can be refunded.
reason-order_fulfilled = This order was already handed over.
reason-nothing_to_hand_over = This order isn’t paid, or was refunded. Hand nothing over.
reason-units_gone = This order wasn’t paid in time, and its units are gone or its buyer is at their limit. Take no money for it.

flash-sales = Flash sales
timeline-empty = No sale is running or scheduled right now.
more-offers = { $count } more in this sale
offers-in-sale = In this sale
old-price = Was
stock-gone = { $gone } of { $total } gone
units-left = { $left } of { $total } left
units-per-person = { $count } per person
phase-cancelled = Cancelled
per-person-in-all = { $count } per person across the whole sale
pay-online-within = Pay at the shop’s checkout within { $span } of ordering.
pay-at-till-within = Pay at the till within { $span } of ordering.
span-days = { $count ->
    [one] 1 day
   *[other] { $count } days
}
span-hours = { $count ->
    [one] 1 hour
   *[other] { $count } hours
}
span-minutes = { $count ->
    [one] 1 minute
   *[other] { $count } minutes
}
span-seconds = { $count ->
    [one] 1 second
   *[other] { $count } seconds
}
buy = Buy
buy-more = Buy more
buy-working = Buying…
buy-sign-in = Sign in to buy
buy-yours = Your orders
newest-orders = These are from your newest { $count } orders. Your wallet has them all.
buy-show = Show order
buy-sold-out = Sold out. Unpaid orders come back on sale.
grab-again = Try again
done-ordered = It’s yours! Pay in time to keep it.

shelf-orders = Orders
own-orders-empty = You haven’t bought anything in a flash sale yet.
order-unpaid = Unpaid
order-paid = Paid
order-cancelled = Cancelled
order-expired = Expired
order-refunded = Refunded
order-collected = Collected { $time }
order-uncollected = Not collected yet
order-number = Order number
order-qr = The order’s number as a QR code
order-lapsed = It wasn’t paid in time, so it has gone back on sale.
pay-online-by = Pay by { $time }, or it goes back on sale.
pay-at-till-by = Show this at the till and pay by { $time }, or it goes back on sale.
pay-now = Pay now
cancel-order = Cancel this order
cancel-order-confirm = Yes, give it up
done-order-cancel = The order is cancelled.
till-pay = Mark as paid
till-paid = Paid. Hand it over.
till-paid-before = This order was already paid and handed over. Hand nothing over.
till-paid-online = Paid online. Charge nothing.
till-collect = Hand it over
column-collected = Handed over
own-system = The shop’s own system
till-order-late = This order is past its time. Mark it as paid before you take money: that works only if the units are still free.
till-order-void = This order no longer stands. Hand nothing over.

products = Products
products-empty = Add what you sell here, to put it in a flash sale or to let Dibs keep its stock.
products-found-empty = No product has that in its name or SKU.
products-search = Name or SKU
new-product = Add a product
new-product-submit = Add product
done-product-added = Added. You can give it a picture here.
field-product-name = Name
field-sku = SKU
field-sku-hint = Your own short code, as in AIR. It can’t be changed. With sizes it becomes AIR-US8 and so on, or type one for each size, with commas.
field-price = Usual price
field-first-stock = Units in stock
field-units = Units to add
restock-product = Restock
field-note = Note (optional)
field-picture = Picture
upload-picture = Upload picture
done-picture = The picture is saved.
write-off = Write off
done-write-off = Written off.
count-available = Available
count-out = Sold or set aside
count-put-in = Put in
count-sold = Sold
movements = Movements
movements-empty = Its stock hasn’t moved yet.
movement-restock = Restocked
movement-write_off = Written off
movement-deduction = Deducted
movement-return = Returned
movement-set_aside = Set aside for a sale
movement-unsold = Back from a sale
column-product = Product
column-sku = SKU
column-quantity = Quantity
column-sale-price = Sale price
column-sale-limit = Limit per person
column-order = Order
column-buyer = Buyer
column-ordered = Ordered
column-paid = Paid
column-payment = Payment reference

field-sale-name = Headline (optional)
field-sale-name-hint = As in “Friday night sale”. Empty for the product’s name.
field-sale-opens = Opens
field-sale-closes = Closes
field-pay-minutes = Minutes to pay
field-pay-minutes-hint = Then an unpaid order goes back on sale. For pickup the same day, try 480.
field-sale-limit = Limit across the sale
field-sale-limit-hint = Units per person over all its products. Empty for none.
field-checkout-url = Your checkout’s address (optional)
field-checkout-url-hint = Empty if buyers pay at the till, or by card once Stripe is set up under Settings.
offers = Products in this sale
product-suggestion = { $name } · { $price } · { $count } available
more-rows = Add another product
newest-products = Only the newest { $count } products are suggested. For an older one, type its whole name or SKU.
sale-publish-hint = Publishing sets the units aside.
done-sale-publish = Published. Its units are set aside.
done-sale-cancel = Cancelled. What was unsold is back in stock.
sale-again = Schedule another like it
share-sale = Share this sale
time-to-pay = Time to pay
paid-at = Paid at
cancel-sale = Cancel this sale
cancel-sale-warning = Nobody will be able to buy from it, and what is unsold goes back in stock. Orders already placed stand.
cancel-sale-confirm = Cancel it for good
orders = Orders
orders-empty = No orders yet. What customers buy in a flash sale shows up here.
export-orders = Export orders
order-cancel = Cancel order
order-cancel-confirm = Cancel the order
order-refund = Refund
order-refund-confirm = Record the refund
done-order-refund = Recorded as refunded, and its units are back unless they were shipped. It wasn’t paid by card through Dibs, so pay the buyer back yourself.

event-product_added = Added the product { $name }
event-product_edited = Changed the product { $name }
event-product_restocked = Restocked { $name } by { $count }
event-product_written_off = Wrote off { $count } of { $name }
event-sale_drafted = Saved the sale { $name } as a draft
event-sale_published = Published the sale { $name }
event-sale_cancelled = Cancelled the sale { $name }
event-order_cancelled = Cancelled the order { $name }
event-order_refunded = Refunded the order { $name }
