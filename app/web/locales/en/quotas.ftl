reason-too_many_api_keys = A shop can have { $max } API keys. Revoke one that is no longer used.
reason-too_many_invitations = A shop can have { $max } open invitations. Withdraw one, or wait until one is accepted or expires.
reason-too_many_shops = An account can own { $max } shops. Hand one over to another owner, or ask the site’s operator to open this one.
reason-too_many_products = A shop can have { $max } products, and each size counts as one. Rename and restock one that you no longer sell.
reason-too_many_coupon_drafts = A shop can have { $max } draft coupons. Publish one, or open one that you don’t need and choose “Delete this draft” under “More actions”.
reason-too_many_sale_drafts = A shop can have { $max } draft flash sales. Publish or cancel one first.
reason-too_many_lists = A shop can keep { $max } lists. Discard one that you won’t send, or open one that was sent and choose “Delete the file”.
reason-too_many_shop_members = A shop’s member lists can have { $max } members in all. Remove some, or delete a list.
reason-too_many_guests = This account has taken over the wins of { $max } guests, and can take no more. What you won here stays in this browser. To sign in, use another browser or a private window.
reason-too_many_mailbox_accounts = This mailbox or number has been used for { $max } accounts, and can’t be used for another. Sign in to one of those, or use a different one.
reason-uploads_full = A shop’s uploaded files can take { $gigabytes } GB, and this one doesn’t fit. Discard an upload that is still a draft, or open a list that was sent and choose “Delete the file”.
reason-pictures_full = A shop’s pictures can take { $gigabytes } GB, and this one doesn’t fit. Remove the pictures of products or coupons that you no longer offer.
reason-not_draft = Only a draft can be deleted. End this offer instead.
reason-draft_in_use = This draft can’t be deleted, because a list, a recurring drop or an upload of your own codes was made for it.
reason-list_not_finished = The file can be deleted once the sending has finished or been cancelled.
reason-entries_deleted = This draw’s entries were deleted after { $days } days, so it can no longer be checked.

unreadable-too_many_shop_members = With this file the shop’s member lists could have more than { $max } members in all. Delete a list, and upload it again.
unreadable-too_many_list_rows = With this one the shop’s lists would have more than { $max } rows in all. Discard a list that you won’t send, or open one that was sent and choose “Delete the file”. Then try again.
unreadable-too_many_own_codes = A shop can upload { $max } of its own codes in all, so the rest of this file was not added. None can be deleted, or it could be handed out twice. Offers that use this site’s codes still work.

delete-draft = Delete this draft
delete-draft-warning = This can’t be undone.
delete-draft-confirm = Delete it for good
done-draft-deleted = The draft was deleted.
event-draft_deleted = Deleted the draft “{ $name }”
erase-list = Delete the file
erase-list-warning = This deletes the file that you uploaded, its rows and its workbooks, so download what you need first. The coupons stay valid.
erase-list-confirm = Delete the file for good
event-list_erased = Deleted a list’s file

activity-kept = Changes are kept for two years.
dead-jobs-kept = A job that stays dead for { $days } days is dropped.
draw-entries-kept = It can be checked until { $days } days after its last prize is given. Then the entries are deleted.
draw-entries-deleted = This draw’s entries were kept for { $days } days and have now been deleted, so it can no longer be checked here. Prizes are not affected.
entrants-deleted = This draw ended long ago, and its entries have been deleted.
