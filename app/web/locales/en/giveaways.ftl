giveaway-within = There’s nothing to pay. If you get one, you have { $span } to give your address.
giveaway-ordered = It’s yours! Give your address in time to keep it.
giveaway-give-address = Add your address
giveaway-address-by = Give your address by { $time }
giveaway-address-or-lose = There’s nothing to pay. Save your address by { $time }, or you lose the order.
giveaway-lapsed = No address was saved in time, so this order has expired.
standing-giveaway = You won! Give your address in time to keep it.

mail-won-giveaway-subject = You won: { $name }. Give your address by { $time }
mail-won-giveaway-body = Your entry { $entry } has won { $name } from { $shop }.

    There’s nothing to pay. Give your address by { $time }, or it goes to the next in line:
    { $link }
    { $zone }

    The draw, and how to check it:
    { $results }
mail-won-giveaway-action = Give your address
sms-won-giveaway = you won, give your address by { $time }
