factor = Two-step verification
factor-off = Ask for a code from an authenticator app at every sign-in, so that your password or your mailbox alone can’t open your account.
factor-is-on = On
factor-on = Signing in also takes a code from your authenticator app.
factor-needs-setup = This site can no longer check your app’s codes, so only recovery codes work. Set up the app again.
factor-codes-left = { $count ->
    [0] You have no recovery codes left. Get new ones now.
    [one] You have 1 recovery code left.
   *[other] You have { $count } recovery codes left.
}
factor-turn-on = Turn on
factor-turn-off = Turn off
factor-move = Set up the app again

factor-add = Set up two-step verification
factor-add-lead = You need an authenticator app, such as Google Authenticator, Microsoft Authenticator or a password manager. When you finish, your other devices are signed out, and any app or recovery codes from before stop working.
factor-add-submit = Show the QR code
factor-scan = In your authenticator app, add an account and scan this QR code.
factor-qr = QR code for your authenticator app
factor-type-key = Or type this key into the app:
factor-open-app = Open in an app on this device
factor-first-code = Then enter the six digits that the app shows. Nothing changes until you do.
factor-app-code = Code from the app
factor-present-code = Code from your current authenticator app
factor-present-code-hint = A recovery code works too. Leave this empty if you signed in within the last ten minutes.
factor-confirm = Turn on
done-factor-added = Two-step verification is on. Your other devices are signed out.

factor-codes = Your recovery codes
factor-codes-lead = If you lose your app, each of these lets you in once. Keep them somewhere safe, apart from your phone. They won’t be shown again.
factor-codes-download = Download them
factor-codes-saved = I’ve saved them
factor-renew = Get new recovery codes
factor-renew-lead = You get ten new codes, and the ones you have now stop working.
factor-renew-submit = Replace my codes
done-factor-renewed = Your old recovery codes no longer work.

factor-remove = Turn off two-step verification
factor-remove-lead = Signing in will no longer take a code from your app, and your recovery codes will stop working.
factor-remove-submit = Turn it off
done-factor-removed = Two-step verification is off.

factor-sign-in-lead = To finish signing in, enter the six digits that your authenticator app shows.
factor-no-app = Can’t use your app?
factor-recovery-code = Recovery code
factor-recovery-code-hint = One of the codes that you saved when you set this up. Each works once.
factor-recovery-submit = Use this code
factor-all-lost = If you’ve lost those too, whoever runs this site can turn two-step verification off for you.

reason-second_factor_needed = This account has two-step verification, so signing in also takes a code from its authenticator app.
reason-sign_in_ended = This sign-in has expired. Please sign in again.
reason-not_second_factor_code = Enter the six digits from your app, or a recovery code of 16 letters and digits.
reason-wrong_app_code = That isn’t the app’s current code. If it keeps failing, check that your phone’s clock is right.
reason-app_code_used = That code has been used. Wait for the app to show the next one.
reason-wrong_recovery_code = That recovery code is wrong, or has been used.
reason-second_factor_locked = Too many wrong codes. Use a recovery code, or try again in { $minutes ->
    [one] a minute
   *[other] { $minutes } minutes
}.
reason-second_factor_unreadable = This site can no longer check your app’s codes. Use a recovery code and set up the app again, or ask whoever runs this site.
reason-second_factor_already_on = Two-step verification is already on with this key.
reason-no_second_factor = Two-step verification is off for this account.

mail-second-factor-added-subject = Two-step verification is on
mail-second-factor-added-body = An authenticator app was set up for the account { $username }. Signing in now also takes a code from that app.

    { $link }

    If you didn’t do this, tell whoever runs the site at once.
mail-second-factor-added-action = Open my account
mail-second-factor-removed-subject = Two-step verification is off
mail-second-factor-removed-body = Two-step verification was turned off for the account { $username }. Signing in no longer takes a code from an app.

    { $link }

    If you didn’t do this or ask for it, change your password and tell whoever runs the site at once.
mail-second-factor-removed-action = Open my account
mail-second-factor-codes-renewed-subject = Your recovery codes were replaced
mail-second-factor-codes-renewed-body = The account { $username } has new recovery codes. The old ones no longer work.

    { $link }

    If you didn’t do this, change your password and tell whoever runs the site at once.
mail-second-factor-codes-renewed-action = Open my account
mail-second-factor-recovery-code-used-subject = A recovery code was used
mail-second-factor-recovery-code-used-body = Someone has signed in to the account { $username } with one of its recovery codes. If you’ve lost your app, set it up again:

    { $link }

    If it wasn’t you, change your password and get new recovery codes at once.
mail-second-factor-recovery-code-used-action = Open my account
mail-second-factor-locked-subject = Wrong codes were tried on your account
mail-second-factor-locked-body = Someone gave the password or a sign-in code for the account { $username }, and then entered several wrong codes for its two-step verification. Your app’s codes are refused for a while. Your recovery codes still work.

    { $link }

    If it wasn’t you, someone has your password or can read your email or texts. Change those passwords.
mail-second-factor-locked-action = Open my account

devices = Your devices
devices-see = See where you’re signed in
devices-lead = Your account is signed in on these. If you don’t know one, sign it out and change your password.
devices-limit = An account stays signed in on up to { $max } devices. One more signs out the oldest.
devices-end-others = Sign out all other devices
devices-end-others-confirm = Yes, sign them out
device-name = { $browser } on { $platform }
device-unknown = Unknown browser or app
device-current = This device
device-began = Signed in { $ago }
device-in-use = In use now
device-seen-lately = Used in the last { $hours } hours
device-seen = Last used about { $ago }
device-end = Sign out
done-device-ended = That device is signed out.
done-devices-ended = Your other devices are signed out.
browser-wechat = WeChat
browser-alipay = Alipay
browser-qq-browser = QQ Browser
browser-uc-browser = UC Browser
browser-huawei-browser = Huawei Browser
