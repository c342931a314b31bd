guest = Guest
give-kind-none = No contact details
trouble-sign-in = Sign in to continue

reason-needs_own_account = This needs an account of your own. Sign in to continue.
reason-customer_elsewhere = You came here from another shop’s site or app, and that sign-in works only there. Sign in to your own account to continue.
reason-sign_in_link_spent = A sign-in link works once, for five minutes. Go back to the shop’s site or app and open it again.
reason-not_path_in_shop = Give the path of one of this shop’s published pages, or /wallet.
reason-token_or_password = Send either a token, or a login and a password.

welcome = Welcome to { $shop }
welcome-lead = This link signs you in as a customer of { $shop }.
welcome-continue = Continue
welcome-replaces = This browser is already signed in. Continuing signs it out, and signs you in as a customer of { $shop }.
welcome-replaces-guest = You’re a guest in this browser. Continuing signs you in as a customer of { $shop }, and you lose the wallet that you have as a guest. To keep it, first choose Guest at the top of this page, and sign in.
welcome-switch = Switch and continue
welcome-stay = Stay as I am
welcome-spent = This link no longer works

own-guest = You’re a guest
own-guest-lead = Whatever you grab is kept only in this browser. Sign in to keep it, and to see it on your other devices.
own-guest-keep = Sign in to keep it
own-guest-leave = Sign out
own-guest-leave-warning = A guest can’t sign in again. You’ll lose your wallet and your orders, though a coupon’s link still works if you saved it.
own-guest-leave-confirm = Sign out for good
own-guest-delete = Delete my data
own-guest-delete-warning = This deletes your wallet, your reminders and your delivery addresses, and can’t be undone. Shops keep their records of your coupons and orders.
own-guest-delete-confirm = Delete for good
own-customer = Signed in through { $shop }
own-customer-of-unknown = Signed in through a shop
own-customer-lead = The shop’s own site or app signed you in. That works only for this shop’s offers, coupons and orders.
own-customer-switch = Use my own account
