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
mail-verify-body = The account { $username } has given this address as its own. If that is you,
    open this link within two days:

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
