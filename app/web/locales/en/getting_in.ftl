grab-cookies = Your browser didn’t keep this site’s cookie, so your tap didn’t count. Allow cookies, or open the link in another browser, and try again.

prove-account = Sign in with a code to take part. You don’t need a password.
prove-email = Confirm your email address to take part.
prove-phone = Confirm your mobile number to take part.
prove-members = This is for members. Enter the contact details that the shop has for you.
prove-password = Sign in with a password
prove-lost = This page has expired, or your browser blocks the cookies that it needs. Ask for a new code.
prove-lacks-email = Your account has no verified email address.
prove-lacks-phone = Your account has no verified phone number.
prove-lacks-contact = This is for members, and your account has no verified address or number to look for on the list.
prove-unlisted = { $who } isn’t on the member list of { $shop }. The shop may have another address or number for you.
prove-unlisted-you = You aren’t on the member list of { $shop }. The shop may know you by an address or a number.
prove-replaces = You’re signed in as { $name }. A code for another address or number signs you in to a different account.
prove-replaces-customer = The shop’s site or app signed you in. A code signs you in to a separate account instead.
prove-add = Add it to my account instead
prove-add-phone = Add a phone number to take part
remind-prove = Where should we remind you? We’ll send a code there first, to check that it’s you.
prove-not-now = Not now
prove-no-updates = Without JavaScript, this page won’t change when it opens.
remind-set-text = We’ll text you shortly before it opens.

keep = Keep it safe
keep-by-code = For now it lives only in this browser. Sign in with a code, and you can open it on any device.
keep-by-account = For now it lives only in this browser. Sign in or make an account, and you can open it on any device.
keep-sign-in = Keep it in an account
done-kept = Saved to your account. Sign in on any device to open it.
