test-shop = Test shop
test-shop-named = { $shop } (test shop)
test-shop-not-real = This offer isn’t real.
test-shop-not-for-use = Test shop: not for real use
test-shop-for-shoppers = Nothing here is real. Apart from sign-in codes, its emails and texts are shown to its staff and not sent.
test-shop-for-staff = Its emails and texts are shown here and not sent.

test-shop-choice = Only trying things out?
test-shop-choice-tick = Make it a test shop
test-shop-choice-hint = A test shop is never listed, takes no real card payments, and shows its emails and texts instead of sending them. This can’t be changed later.
test-shop-unlisted = A test shop is never on the front page.
test-shop-stripe = A test shop takes only a test key, which starts with sk_test_ or rk_test_.
reason-test_shop_is_unlisted = A test shop can’t be on the front page.
reason-test_shop_needs_test_key = This is a live key. A test shop takes only a test key, which starts with sk_test_ or rk_test_.

test-messages = Test messages
test-messages-about = The emails and texts that this shop would have sent
test-messages-open = See the messages
test-messages-lead = None of these was sent. The newest { $count } are kept, for up to { $days } days.
test-messages-codes = Sign-in codes, and links that verify an address or reset a password, are never shown here. They go only to the person who asked.
test-messages-empty = Nothing yet. Give a coupon to an email address and tick “Email it to them too”.
test-messages-real-shop = This isn’t a test shop, so its emails and texts aren’t shown here.
test-messages-not-sent = This is a test shop, so emails and texts aren’t sent. They appear in Test messages.
test-message-email = Email for { $to }
test-message-text = Text for { $to }
test-message-account = account { $id }
test-message-no-subject = Text message

mailing-shown = Shown, not sent
done-given-shown = Coupon given. Its email isn’t sent, and appears in Test messages unless they have no verified address or have unsubscribed.
remind-set-test = The reminder is set. This is a test shop, so it won’t be sent to you.
stock-alert-set-test = Noted. This is a test shop, so no message will be sent to you.
