reason-buy_more = Add { $count ->
    [one] one more item
   *[other] { $count } more items
} that this offer covers.
reason-first_order_only = This offer is only for a first order.
reason-budget_used_up = This offer has run out.
reason-offer_not_running = This offer isn’t running now.
reason-amount_or_percent = Give each tier either an amount or a percentage.
reason-tiers_count_undiscounted = Tiers count prices before other discounts.
reason-not_for_shipping = This kind of offer can’t apply to shipping.
reason-budget_needs_open_offer = Only a public code or an automatic offer can have a budget.
reason-own_codes_need_coupons = Your own codes can be dropped or sent, but not used as a public code or an automatic offer.
reason-link_needs_code = The link needs the word “code” in curly brackets where the code goes, as in the example.
reason-link_needs_own_codes = Only an offer with your own codes can have this link.
reason-offer_limit_reached = This customer has had this offer as often as it allows.
