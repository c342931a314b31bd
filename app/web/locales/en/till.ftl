till-ready = Ready for the next customer. Scan a code, or type their phone, email or customer ID.
till-no-branch = No branch
till-move = Change
till-branch-kept = This device remembers it, and books every sale there.
till-branch-save = Use this branch
till-give = Hand over
till-for-rest = for the rest of the order
till-optional-bill = Bill for anything else (optional)
till-other-bill = Bill, without the free item
till-not-done = That didn’t go through. Check it, and press again.
till-not-standing = This sale doesn’t stand. Hand nothing over.
till-no-access = You can’t use this till
till-no-access-why = You are signed in as { $name }, who isn’t on the staff for this address. If you worked here, a manager has removed you.
till-no-access-next = Ask your manager for a new invitation, or sign in with the account that was invited.
till-other-account = Use another account
reason-not_own_branch = Choose one of the branches that you work at.
till-automatic = Offers without a coupon
till-items-all = Everything on the bill
till-items-covered = The items it covers
till-items-bought = What they buy
till-items-discounted = What the discount is on
till-item-price = Price each
till-item-quantity = How many
till-more-items = More items
till-first-order-only = Only for a first order
till-first-order = This is their first order
till-why-every = { $count } × { $spend } spent, so { $count } × { $amount } off.
till-why-capped = { $count } × { $spend } spent. It takes off { $cap } at most.
till-why-tier = { $spend } reached: { $off }.
till-why-free = { $count ->
    [one] The cheapest item that qualifies is free.
   *[other] The { $count } cheapest items that qualify are free.
}
till-why-cheapest = { $count ->
    [one] The cheapest item that qualifies is { $off }.
   *[other] The { $count } cheapest items that qualify are { $off }.
}
till-why-price = { $count ->
    [0] Nothing here costs more than { $price }, so this saves nothing.
    [one] One item at { $price }.
   *[other] { $count } items at { $price } each.
}
