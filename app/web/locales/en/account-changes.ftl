sign-in-by-code = With a code
sign-in-by-code-hint = If you’re new, or have never verified what you enter here, the code makes you a new account.
sign-in-by-password = With a password
sign-in-keeps-wins = What you’ve won in this browser goes with you into your account.
sign-in-to-verify = To verify the address, first sign in to the account named in the email, the way you did before. A code sent to the new address would make a separate account.
field-login-or-phone = Username, email or phone number
field-login-or-phone-hint = Start a number with + and its country code.
join-sign-in = Sign in with a code or a password

account-back = Back to where you were
confirm-by-code = First confirm that it’s you.
confirm-or-by-code = Or confirm that it’s you with a code.
confirm-no-contact = This takes a code, and your account has no verified email or phone number to send one to.
confirm-send-code = Send a code to { $to }
reason-confirm_again = For your safety, confirm again that it’s you.
reason-password_or_code = Give either the password or a code, not both.

set-email = Your email address
set-email-submit = Send a verification link
add-email = Add an address
email-none = You have no email address here yet.
email-change-lead = Your current address keeps working until you verify the new one. Your other devices are then signed out.
email-pending = This replaces your verified address once you open its verification link. Until then, nothing changes.
email-waiting = Until you verify it, it gets no reminders and can’t reset your password.
email-resend = Send a new link
email-cancel = Don’t use this address
email-former = Former address
email-remove = Remove
email-remove-warning = Coupons that shops send to it still come to your wallet. Once you remove it, new ones won’t. Those you have stay.
email-remove-confirm = Yes, remove it
verify-switch = Sign in to the other account
verify-settings = Open my account
done-verify-unsent = The address is saved, but no link was sent: email isn’t set up on this site.
done-verify-needless = No link is needed, since no address is waiting to be verified.
done-email-cancelled = That address won’t be used.
done-email-removed = The former address is removed.
mail-replaced-subject = Your account has a new email address
mail-replaced-body = Your account has replaced { $email } with another address. This one no longer signs in to it, and gets none of its reminders.

    { $link }

    If you didn’t do this, tell whoever runs the site at once.
mail-replaced-action = Open my account

phone-title = Phone
phone-lead = With a verified number you can sign in by code, and find the coupons that shops send to it. Replacing a number signs out your other devices.
add-phone = Add a number
change-phone = Change number
set-phone = Your phone number
set-phone-submit = Text a code to this number
field-new-phone = New number
remove-phone = Remove number
remove-phone-lead = The number will no longer sign in to this account, and your other devices will be signed out. The coupons in your wallet stay.
remove-phone-submit = Remove it
done-phone-set = Your number is verified.
done-phone-removed = Your number is removed.
reason-phone_taken = Another account has already verified this number.
reason-last_way_in = This number is your only way to sign in. Verify an email address before you remove it.

password-none = You sign in with a code, so you don’t need a password. You can set one if you like.
password-forgotten = Forgotten it? Set one with a code
set-password = Set a password
set-password-lead = Once you set one, you can sign in as { $name } with your password. Codes will still work.
set-password-submit = Save password
done-password-set = Password saved. Your other devices are signed out.

forgot-no-link = No link arrives?
forgot-no-mail = This site can’t email you a link
forgot-unverified = A link goes only to a verified address. If you never verified yours, nothing shows that the account is yours, so email can’t open it.
forgot-ask = Whoever runs this site can give you a new password. If you work in a shop, its owner can also invite you again.
forgot-by-code = Or sign in with a code. It opens the account that has verified that address or number. If none has, you get a new account, with the coupons that were sent there but not what the old one won.
forgot-use-code = Sign in with a code
forgot-start-anew = Or start again with a new account. It won’t have what the old one won.
reset-again = Ask for a new link
