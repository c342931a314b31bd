own-codes = Your own codes
own-codes-lead = Each coupon gets a different one of your store’s codes, and is used in that store.
own-codes-none-left = There are no codes to hand out. Upload the ones that your store made, and each coupon gets a different one.
own-codes-tab-new = New codes
own-codes-tab-used = Used codes
own-codes-file = File of codes
own-codes-file-hint = Excel, OpenDocument or CSV, up to 200 MB and 5,000,000 rows.
own-codes-add = Add codes
own-codes-add-lead = Use your store’s export as it is, or a file with one code to a line. Codes are kept exactly as written. Any that you have uploaded before, or that the file says are used or expired, are skipped.
own-codes-add-done = The new codes are in stock.
own-codes-mark = Mark used codes
own-codes-mark-lead = Upload your store’s orders, its codes with how often each was used, or just the used codes. Their coupons then show as used. A used code that nobody has been given is taken out of stock.
own-codes-mark-warning = Every code in the file counts as used, unless its row says it isn’t. This can’t be undone.
own-codes-mark-done = The used codes are marked.
own-codes-unchanged = This upload changed nothing.
own-codes-partly = The upload was stopped part of the way. What it had done by then stays.
own-codes-added = Added
own-codes-marked = Marked as used
own-codes-withdrawn = Taken out of stock
own-codes-skipped = Skipped
own-codes-skipped-rows = Skipped rows
own-codes-kept = These are listed for { $days } days after the upload.
own-codes-to-offer = Back to the offer
own-codes-stop = Stop the upload
own-codes-stop-warning = Codes that have already been added or marked stay that way.
own-codes-stop-confirm = Stop for good
own-codes-fault-invalid = No code could be read from this row.
own-codes-fault-lost_digits = A spreadsheet has rounded this code. Export the file again, and upload it without opening it.
own-codes-fault-duplicate = Already uploaded.
own-codes-fault-used = The file says it has been used.
own-codes-fault-inactive = The file says it has expired or is switched off.
own-codes-fault-unknown = Not one of this offer’s codes.
own-codes-fault-revoked = It was used in your store, but its coupon had been revoked.
own-codes-unreadable-empty = The file has no codes.
own-codes-unreadable-no_column = No column of codes was found. Put the header “Code” over it, or leave only that column.
own-codes-unreadable-ambiguous_sheets = The sheets “{ $first }” and “{ $second }” could both hold codes. Upload each as a file of its own.
own-code-revoke = Revoke
own-code-revoke-warning = Its code is never given out again. It still works in your store until you delete it there.
own-code-revoke-confirm = Revoke for good

own-code-line = Code: { $code }
own-code-show = Get your code
own-code-next-step = Type the code when you pay online, or show it at the till.
own-code-copy = Copy code
own-code-apply = Shop with this code
own-code-barcode = The coupon’s code as a barcode

mail-store-coupon-subject = { mail-coupon-subject }
mail-store-coupon-action = { mail-coupon-action }
mail-store-coupon-body = { $shop } has sent you a coupon.

    { $worth }: { $name }
    { $conditions }

    Your code: { $code }
    This link applies it for you:
    { $apply }

    Open it, or add it to your wallet:
    { $link }

    To stop emails from this shop:
    { $unsubscribe }
mail-store-expiry-subject = { mail-expiry-subject }
mail-store-expiry-action = { mail-expiry-action }
mail-store-expiry-body = Your coupon from { $shop } is about to expire.

    { $worth }: { $name }
    { $conditions }

    Your code: { $code }
    This link applies it for you:
    { $apply }

    { $link }

    To stop emails from this shop:
    { $unsubscribe }
mail-apply-action = Shop with this code

event-own_codes_uploaded = Uploaded own codes
event-used_codes_uploaded = Uploaded used codes
reason-too_many_code_uploads = An offer can have { $max } uploads under way. Wait for one to finish.
reason-not_for_own_codes = Your own codes need a coupon that people grab or are sent, with a stock of 0 and nothing issued yet.
reason-no_own_codes = This offer has none of your own codes.
reason-own_codes_are_stock = This offer’s stock is the codes that you upload, so it starts at 0 and can’t be set by hand.
reason-own_codes_uploaded = Codes have been uploaded to this offer, so it must go on using them.
reason-template_has_own_codes = A coupon with your own codes can’t be part of a recurring drop.
reason-own_code_spent_elsewhere = This code is for the shop’s own online store or till, and can’t be used here.
