mail-coupon-subject = { $worth } from { $shop }
mail-coupon-body = { $shop } has sent you a coupon.

    { $worth }: { $name }
    { $conditions }

    Your code: { $code }
    Open it, or add it to your wallet:
    { $link }

    To stop emails from this shop:
    { $unsubscribe }
mail-verify-subject = Verify your email address
mail-verify-body = The account { $username } has given this address as its own. If that is you, open this link within two days:

    { $link }

    If it isn’t, ignore this email.
mail-reset-subject = Reset your password
mail-reset-body = To choose a new password for { $username }, open this link within an hour:

    { $link }

    If you didn’t ask for this, ignore this email. Your password stays as it is.
mail-alert-subject = Dibs needs a look: { $first }
mail-alert-body = Errors on { $node } since its last mail: { $count }

    { $troubles }

    Its log has each of them. The status page shows how things stand now:
    { $link }
mail-expiry-subject = Use it soon: { $worth } at { $shop }
mail-expiry-body = Your coupon from { $shop } is about to expire.

    { $worth }: { $name }
    { $conditions }

    Your code: { $code }
    { $link }

    To stop emails from this shop:
    { $unsubscribe }
mail-reminder-subject = Opens { $time }: { $name }
mail-reminder-body = You asked for a reminder. { $name } from { $shop } opens { $time }.
    { $zone }

    Sign in ahead, and be ready:
    { $link }
mail-draw-reminder-subject = Entries open { $time }: { $name }
mail-draw-reminder-body = You asked for a reminder. The draw for { $name } from { $shop } opens { $time }.
    { $zone }

    There is no need to hurry. Enter any time before it closes:
    { $link }
mail-series-stopped-subject = Your recurring drop has stopped: { $name }
mail-series-stopped-body = The recurring drop { $name } at { $shop } has paused itself.

    { $why }

    No more drops are published until you put that right and resume it:
    { $link }
mail-won-coupon-subject = You won: { $name }
mail-won-coupon-body = Your entry { $entry } has won { $name } from { $shop }. It is in your wallet:
    { $link }
    { $until }

    The draw, and how to check it:
    { $results }
mail-won-order-subject = You won: { $name }. Pay by { $time }
mail-won-order-body = Your entry { $entry } has won { $name } from { $shop }.

    Pay by { $time }, or it goes to the next in line:
    { $link }
    { $zone }

    The draw, and how to check it:
    { $results }
mail-not-won-subject = Your result in the draw for { $name }
mail-not-won-body = { $shop } has drawn the winners of { $name }.

    { $outcome }

    Your entry is { $entry }. The draw, and how to check it:
    { $results }
mail-called-off-subject = The draw for { $name } is called off
mail-called-off-body = You entered the draw for { $name } from { $shop }.

    { $outcome }
