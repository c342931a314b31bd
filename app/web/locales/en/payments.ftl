## Paying by card

pay-by-card-within = Pay by card within { $span } of ordering.
paying-pay = Pay { $amount }
paying-or-at-till = You pay by card on Stripe’s page. Or show this order at the till, and pay there.
paying-next-step = Open your order to pay by card.
paying-starting = Getting your payment page ready
paying-starting-lead = It’s taking a moment. This page keeps trying, and takes you there by itself.
paying-starting-link = Try now
paying-leaving = Taking you to Stripe
paying-leaving-lead = You pay on Stripe’s page, and then come back here.
paying-leaving-link = Go to the payment page
paying-confirming = Checking your payment
paying-confirming-lead = We’re asking Stripe whether it has arrived. If you’ve paid, there’s no need to pay again, and you can close this page.
paying-confirming-link = Check now
paying-not-possible = You can’t pay by card now
paying-back = Back to your order
done-card-paid = Thank you. Your payment has arrived.

paying-receipt = Receipt
paying-for = For
paying-to = Paid to
paying-amount = Amount
paying-refunded = Refunded
paying-time = Paid on
paying-reference = Stripe’s reference
paying-test = Test payment
paying-test-note = This was a test payment. No real money moved.
paying-test-amount = { $amount } (test)
paying-cause-order_refunded = The shop has refunded this order.
paying-cause-too_late = Your payment reached us after the time to pay, and the item was no longer available.
paying-cause-cancelled = Your payment came after the order was cancelled.
paying-cause-paid_twice = This order was already paid in another way.
paying-cause-wrong_amount = The amount that was charged didn’t match your order.
paying-refund-asking = { $why } We’re asking Stripe to refund your card.
paying-refund-due = { $why } The money is being refunded to your card.
paying-refund-sent = { $why } The money was sent back to your card, where it can take up to ten working days to show.
paying-refund-failed = { $why } The refund to your card didn’t go through. Please contact the shop.
paying-refund-disputed = { $why } You’ve disputed this payment, so the money can only come back through your bank.
paying-refund-by-hand = { $why } The shop says that it has returned the money in another way.

mail-card-receipt-subject = Receipt for { $amount }: { $name }
mail-card-receipt-body = { $shop } has received your card payment of { $amount } for { $name }.

    Order number: { $code }
    Stripe’s reference: { $reference }

    { $link }
mail-card-receipt-action = Open your order
mail-card-refund-subject = Refund of { $amount }: { $name }
mail-card-refund-body = { $why }

    { $shop } is refunding your card payment of { $amount } for { $name }. It can take up to ten working days to show on your card.

    Order number: { $code }

    { $link }
mail-card-refund-action = See your refund
sms-refund = { $shop } is refunding your { $amount } for { $name }. Details: { $link }
mail-card-refund-failed-subject = Your refund of { $amount } didn’t go through: { $name }
mail-card-refund-failed-body = { $why }

    The refund of your card payment of { $amount } for { $name } didn’t go through. Please contact { $shop } to get your money back.

    Order number: { $code }

    { $link }
mail-card-refund-failed-action = Open your order
sms-refund-failed = The refund of your { $amount } for { $name } failed. Please contact { $shop }. { $link }

## An order, for its shop

column-test-payment = Test payment
card-payment = Card payment
card-status = Status
card-cause = Why it’s refunded
card-stripe-said = Stripe said: { $words }
card-state-starting = Not started
card-state-open = Waiting for the buyer
card-state-closed = No payment page could be made
card-state-taken = Being recorded
card-state-paid = Paid
card-state-refunding = Refund under way
card-state-refunded = Refunded
card-state-refund_failed = Refund failed
card-state-refunded_by_hand = Returned in another way
card-cause-order_refunded = The order was refunded
card-cause-too_late = It came too late
card-cause-cancelled = The order was cancelled
card-cause-paid_twice = The order was already paid
card-cause-wrong_amount = The amount was wrong
card-dispute-open = The buyer has disputed this payment with their bank. Answer the dispute in Stripe’s dashboard.
card-dispute-lost = The buyer disputed this payment, and their bank has taken the money back.
card-dispute-won = The buyer disputed this payment. The dispute is closed, and you keep the money.
card-refund-failed = The buyer hasn’t got their money back. Try again, or return it in Stripe’s dashboard or in another way. If you’ve changed Stripe accounts, it’s in the old one.
card-refund-blocked-open = The refund didn’t go through. Don’t return the money in another way while the dispute is open, or the buyer may get it twice. If you win, you can try again here.
card-refund-blocked-lost = The buyer has the disputed money back from their bank. Don’t return it again.
card-refund = Refund
card-refund-warning = The money goes back to the buyer’s card, for good. Units that weren’t shipped go back in stock.
card-refund-confirm = Refund to the card
done-card-refund = The order is refunded. Its card payment, below, shows how far the money has come.
disputed-refund = Refund
disputed-refund-warning = The order is refunded for good, and units that weren’t shipped go back in stock. Stripe won’t refund money that the buyer’s bank has taken back.
disputed-refund-confirm = Refund the order
done-disputed-refund = The order is refunded. Its card payment, below, shows what has become of the money.
refund-retry = Try the refund again
done-refund-retry = Dibs is asking Stripe again.
refund-by-hand = Mark as returned
refund-by-hand-warning = Only do this once the buyer has their money. Dibs won’t try to refund it again.
refund-by-hand-confirm = Yes, the buyer has it
done-refund-by-hand = Recorded as returned.

home-failed-refund = A refund has failed
home-failed-refund-remedy = Try again, or return the money yourself
home-dispute = A buyer has disputed a payment
home-dispute-remedy = Answer it at Stripe
home-stripe-key = Your Stripe key no longer works
home-stripe-key-remedy = Enter it again, so that buyers can pay

## Settings

card-payments = Payments
card-payments-about = Take cards through Stripe
paid-by-card = By card, through Stripe
stripe-lead = Buyers pay by card on Stripe’s page, straight into your Stripe account. This applies to every flash sale that has no checkout address of its own.
stripe-connect = Connect Stripe
stripe-replace = Replace the key
field-stripe-key = Stripe secret key
field-stripe-key-hint = It starts with sk_live_, or sk_test_ for trying things out. Find it under API keys in Stripe’s dashboard.
field-own-password = Your password
field-own-password-hint = Your password for this site, to be sure that it’s you.
stripe-save = Save the key
done-stripe-saved = Saved. Buyers can now pay by card.
stripe-connected = Your Stripe account
stripe-account = Account
stripe-key = Key
stripe-test-mode = This key is for test mode. No real money moves, and anyone can pay with a test card. Such orders are marked “Test payment”, and left out of Home’s figures.
stripe-needs-key = This key no longer works, so buyers can’t pay by card and refunds are waiting. Enter a key for the same account.
stripe-no-webhook = Stripe can’t send updates to this site, because its address doesn’t start with https. Payments still work, but refunds and disputes made at Stripe can take ten minutes to show.
stripe-owner-only = Only an owner can set the Stripe key.
stripe-sign-in-lead = To change the Stripe key, sign in again first, so that we can be sure it’s you.
stripe-remove = Stop taking cards
stripe-remove-warning = Buyers can no longer pay by card, and earlier payments can only be refunded in Stripe’s dashboard.
stripe-remove-confirm = Yes, remove the key
done-stripe-removed = The Stripe key is removed.

event-stripe_key_set = Set the Stripe key
event-stripe_key_removed = Removed the Stripe key
event-refund_retried = Tried the refund of the order { $name } again
event-refunded_by_hand = Marked the refund of the order { $name } as returned

## Refusals

reason-not_stripe_secret_key = That isn’t a Stripe secret key. Use the one that starts with sk_, not the publishable one that starts with pk_.
reason-stripe_key_refused = Stripe doesn’t accept this key. Copy it again, whole.
reason-stripe_refused = Stripe refused: { $message }
reason-stripe_busy = Stripe hasn’t answered yet. Try again in a moment.
reason-needs_fresh_proof = Enter your password, or sign in again.
reason-currency_not_at_stripe = Card payments aren’t available in this shop’s currency.
reason-below_stripe_minimum = A card payment must be at least { $amount }.
reason-above_stripe_maximum = A card payment can be at most { $amount }. Lower the price, or the limit per person.
reason-payments_unfinished = Your present Stripe account still has payment pages or refunds open. Try again when they have finished. A page stays open for an hour at most. If your key no longer works, they can’t finish until you enter a new one for the same account.
reason-no_card_payments = This order can’t be paid by card.
reason-payment_page_refused = The shop can’t take card payments just now, and you weren’t charged. Try again in a minute, or contact the shop.
reason-payment_confirming = A payment for this order is being confirmed.
reason-payment_refunded = That payment is being refunded, so it can’t pay for this order.
reason-order_lapsed = The time to pay for this order has passed.
