sign-in = Sign in
sign-out = Sign out
register = Create an account
register-submit = Create account
no-account = New here?
have-account = Already have an account?
setup = Create the operator’s account
setup-lead = The operator runs this site and opens its shops. This link works once.
change-password = Change password

field-login = Username
field-username = Username
field-username-hint = Letters, digits, dots, dashes and underscores.
field-password = Password
field-chosen-password = Password
field-chosen-password-hint = At least 8 characters.
field-email = Email (optional)
field-current-password = Current password
field-new-password = New password
field-new-password-hint = At least 8 characters. Your other devices will be signed out.

done-signed-out = You’re signed out.
done-password = Password changed. Your other devices are signed out.
done-operator = You’re the operator. Now open the first shop.
