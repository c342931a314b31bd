worth-every = { $amount } off every { $minimum }
worth-price = Just { $amount } each
worth-tier-amount = { $amount } off { $minimum }+
worth-tier-percent = { $off } { $minimum }+
worth-tiers = Spend more, save more
worth-tiers-amount = Up to { $amount } off
worth-tiers-percent = Up to { $off }
worth-half = half price
worth-one-free = Buy one, get one free
worth-some-free = Buy { $buy }, get { $get } free
worth-second-off = Second one { $off }
worth-some-off = Buy { $buy }, get { $get } more { $off }
worth-gift = Buy { $buy }, get { $get } as a gift
worth-add-on = Buy { $buy }, add { $get } at { $off }
condition-cheapest = The discount is on the cheapest items that qualify
condition-sets = { $count ->
    [1] Once per order
   *[other] Up to { $count } times per order
}
condition-units = { $count ->
    [1] One item per order
   *[other] Up to { $count } items per order
}
condition-quantity = When you buy { $count } or more
condition-counts-cart = Your whole order counts towards the spend
condition-counts-after = Your whole order counts towards the spend, after other discounts
condition-first-order = First order only
condition-tag = “{ $tag }” items
condition-except = { $more ->
    [0] Excludes { $skus }
   *[other] Excludes { $skus } and { $more } more
}
condition-bought = { $more ->
    [0] When you buy { $skus }
   *[other] When you buy { $skus } or one of { $more } more
}
condition-gifts = { $more ->
    [0] The discount is on { $skus }
   *[other] The discount is on { $skus } and { $more } more
}
column-deal = Offer

editor-presets = Or start from a popular deal
editor-goal-automatic = A discount with no code
editor-goal-automatic-lead = It applies by itself online, and the cashier picks it at the till.
editor-goal-own = Give out my own store’s codes
editor-goal-own-lead = Upload codes from Shopify, Square or another system. Each person gets a different one.
editor-goal-one-free = Buy one, get one free
editor-goal-one-free-lead = Or buy two and get a third. The cheapest is the free one.
editor-goal-second-cup = Second cup half price
editor-goal-second-cup-lead = Or the second of anything, at any discount.
editor-goal-every = Money off, again and again
editor-goal-every-lead = Such as 5 off every 30, so that a bill of 60 gets 10 off.
editor-goal-tiers = Spend more, save more
editor-goal-tiers-lead = Such as 5 off 50, and 15 off 100.
editor-goal-price = A special price
editor-goal-price-lead = One low price for the things that you choose.
editor-then-codes = Continue to the codes

kind-buy_get = Buy and get
kind-every = Off every…
kind-tiers = Spend tiers
kind-price = Special price
deal-buy = They buy
deal-get = They get
field-reward = What they get is
reward-free = Free
reward-half = Half price
reward-percent = Another discount
deal-products = Products
deal-products-hint = One a line, as in Latte. If you sell online, use their SKUs. Empty for anything in the shop.
deal-gifts = What they get, if it’s something else
deal-gifts-hint = One a line, as for a cookie with a coffee. Empty for more of the same.
deal-max-sets = Most times in one order
deal-max-sets-hint = { deal-empty-for-no-limit }
deal-every-spend = For every
deal-every-spend-hint = The amount below comes off each time the bill reaches this again.
deal-tier = Tier { $number }
deal-tier-spend = They spend
deal-tier-off = Discount
deal-tier-unit = Unit of the discount
deal-more-tiers = More tiers
deal-tiers-lead = A bill gets the highest tier that it reaches. Leave spare rows empty.
deal-unit-price = Price of each
deal-unit-price-hint = What is already cheaper keeps its price.
deal-max-units = Most items in one order
deal-max-units-hint = { deal-empty-for-no-limit }
deal-empty-for-no-limit = Empty for no limit.

field-min_quantity = Minimum quantity
field-min_quantity-hint = Of the items that it covers. Empty for none.
field-min_spend_counts = What counts towards the spend
min_spend_counts-scope = The items it covers
min_spend_counts-cart = The whole order
min_spend_counts-cart_after_discounts = The whole order, after other discounts
field-tags = Tags
field-tags-hint = Also covers what your online store gives these tags, one a line. If you name any product or tag, nothing else is covered.
field-except_skus = Except these SKUs
field-except_tags = Except these tags
field-except_tags-hint = As in “sale”.
field-first_order_only = Only on a first order

audience-automatic = Everyone, with no code
deal-uses = Most uses in all
deal-uses-hint = { deal-empty-for-no-limit }
deal-uses-each = Most uses by one customer
deal-uses-each-hint = Empty for no limit. With a limit, it applies only when the customer is known.
field-budget = Budget
field-budget-hint = The most that it may take off all orders together. Empty for no limit.
field-own_codes = Own codes
field-own_codes-hint = You upload them on the offer’s page. They are spent in your store, so set the same discount there.
deal-own-codes = Give out codes from my own store
field-own_code_link = Link that applies a code (optional)
field-own_code_link-hint = Put {"{"}code{"}"} where the code goes, as in shop.example/discount/{"{"}code{"}"}, and start it with https://.

trial-title = Try a cart
trial-lead = Leave a product empty for one that the offer covers, or type its SKU or tag. Days, hours and limits aren’t checked, and nothing is saved.
trial-product = Product
trial-price = Price
trial-quantity = Qty
trial-cell = Item { $number }: { $what }
trial-shipping = Shipping fee
trial-run = Work it out
trial-subtotal = Before the offer
trial-total = They pay
trial-misfit = Nothing comes off this cart. { $why }

offers-kinds-automatic = Automatic offers
offers-kind-automatic = Automatic offer
automatic-lead = It needs no code. While it runs, your online checkout applies it to each order that it fits, unless a better offer does. At the till, the cashier picks it. It isn’t listed on your shop’s page.
offers-no-limit = No limit
offers-times-used = Used: { $count }
offers-budget-left = { $left } left of a budget of { $total }
offers-budget-spent = Spent of the budget
offers-budget-lead = An order gets no discount if it would take more than is left. Choose Edit to raise the budget.
