grab-cookies = Your browser didn’t keep this site’s cookie, so nothing was taken. Allow cookies, or open the link in another browser, and try again.

prove-account = Sign in with a code to take part. You don’t need a password.
prove-email = Confirm your email address to take part.
prove-phone = Confirm your mobile number to take part.
prove-members = This is for members. Use the details that the shop has for you.
prove-password = Sign in with a password
prove-lost = We lost your place: too much time has passed, or your browser blocks cookies, which this site needs. Ask for a new code.
prove-lacks-email = Your account has no verified email address.
prove-lacks-phone = Your account has no verified phone number.
prove-lacks-contact = This is for members, and your account has no verified address or number to look for on the list.
prove-unlisted = { $who } isn’t on the member list of { $shop }. The shop may have another address or number for you.
prove-unlisted-you = You aren’t on the member list of { $shop }. The shop may know you by an address or a number.
prove-replaces = You’re signed in as { $name }. A code switches you to the account of whatever you enter here.
prove-replaces-customer = You came in through the shop. A code switches you to the account of whatever you enter here.
prove-add = Add it to my account instead
prove-add-phone = Add a phone number to take part
prove-reminder = Tell us where to send it. We’ll check with a code, and then your reminder is set.
prove-not-now = Not now
remind-set-text = We’ll text you shortly before it opens.

keep = Keep it safe
keep-by-code = For now it lives only in this browser. Confirm a code, and you can get to it from any device.
keep-by-account = For now it lives only in this browser. Sign in or make an account, and you can get to it from any device.
keep-sign-in = Keep it in an account
done-kept = Saved to your account. You can now get to it from any device.
