drops-running = On now
drops-upcoming = Coming up
drops-empty = Nothing to grab right now. New drops show up here as soon as a shop publishes them.
opens-at = Opens { $time }
closes-at = Closes at { $time }

grab = Grab
grab-another = Grab another
grab-working = Grabbing…
grab-retrying = The line is busy. Still trying, so stay on this page.
grab-unsure = We couldn’t get an answer. Press Grab again to find out: it won’t take a second coupon.
grab-sign-in = Sign in to grab
grab-won = You won! It’s in your wallet.
grab-show = Show coupon
grab-opens-in = Opens in
grab-days = d
grab-upcoming = Not open yet
grab-open = Open now

shelf-usable = Usable
shelf-used = Used
shelf-expired = Expired
shelf-usable-empty = No coupons to use yet. The ones you grab are kept here.
shelf-used-empty = You haven’t used a coupon yet.
shelf-expired-empty = None of your coupons has expired.
coupon-qr = The coupon’s code as a QR code
private-link = Private link
private-link-hint = It shows this coupon without signing in. Anyone who has it can use the coupon.
