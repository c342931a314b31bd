code-form-email = Email address
code-form-phone = Mobile number
code-form-either = Email address or mobile number
code-form-send = Send me a code
code-form-by-mail = We’re emailing a code to { $to }. If you don’t see it, check your spam folder.
code-form-by-text = We’re texting a code to { $to }.
code-form-in-folder = This site can’t send email yet, so the code won’t reach { $to }. Whoever runs the site can find it in the mail folder.
code-form-code = 6-digit code
code-form-continue = Continue
code-form-resend = Send it again
code-form-resent = Code requested again.
code-form-stopped = If you once replied STOP to our texts, reply START to them, then ask for the code again.
code-form-seen-by-shops = Shops whose offers you take will see this address or number.
code-form-other-email = Use another address
code-form-other-phone = Use another number
code-form-wait = A lot of codes have been requested from your network, so we haven’t sent yours. Turn on JavaScript, or wait 15 minutes and try again.
code-form-checking = Checking your browser before we send the code. This takes a few seconds.
code-form-try-again = Try again
reason-not_contact = Enter an email address or a mobile number.
reason-not_login_code = Enter the 6 digits of your code.
reason-wrong_login_code = That code isn’t right. Check the latest message and try again.
reason-login_code_ended = That code has expired, been used, or had too many wrong tries. Ask for a new one.
reason-login_codes_locked = Too many wrong codes have been entered for this address or number. Use your password if you have one, or try again in { $hours ->
        [one] an hour
       *[other] { $hours } hours
    }.
reason-too_many_login_codes = Too many codes have been requested. Try again in { $minutes ->
        [one] a minute
       *[other] { $minutes } minutes
    }.
reason-too_many_login_codes_today = Too many codes have been requested for this address or number today. Try again in { $hours } hours.
login-code-minutes = { $count ->
        [one] 1 minute
       *[other] { $count } minutes
    }
mail-login-code-subject = { $code } is your code for { $name }
mail-login-code-body = Enter this code on the page where you asked for it:

    { $code }

    It works once, for the next { $time }. Whoever has it can sign in as you at { $site }, so don’t share it with anyone, not even the shop’s staff.

    If you didn’t ask for a code, ignore this email.
text-login-code = { $name }: your code is the six digits below. It lasts { $time }. Never share it.
