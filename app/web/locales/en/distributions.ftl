new-distribution = Send to a list
nothing-to-send = There is no coupon to send yet.
nothing-to-send-named = No coupon that can be sent has that in its name.
newest-to-send = Only the newest { $count } coupons are listed. Search to find an older one.
distribution-draft = Draft
distribution-scheduled = Scheduled
distribution-running = Sending
distribution-done = Done
distribution-cancelled = Cancelled
distribution-failed = Failed
distribution-recalled = Revoked

field-template = Coupon
field-file = List
field-file-hint = Excel, OpenDocument, CSV or tab-separated text, up to 200 MB and 5,000,000 rows.
upload-lead = Use the list as you have it. It needs one column of email addresses, phone numbers, usernames or account ids. You’ll see how it was understood before anything is sent.
sample-list = Download a sample list
upload = Upload and preview
uploading = Uploading…
upload-lost = The upload didn’t get through. Check your connection and try again.

count-rows = Rows
count-people = People
count-problems = Problems
count-failed = Failed
first-rows = The first rows
problem-rows = Rows that will get no coupon
problem-rows-hint = Stock and each person’s limit are checked when the list is sent.
column-row = Row
column-cells = In your list
column-understood = Goes to
column-reason = Reason
column-link = Private link
columns-found = People are identified by column { $columns }.
columns-ignored = Not used for that: { $columns }.
columns-named = { $letter } ({ $heading })
hidden-rows-included = { $count ->
    [one] 1 row is hidden in this sheet, by a filter or by hand. It will be sent too.
   *[other] { $rows } rows are hidden in this sheet, by a filter or by hand. They will be sent too.
}
hidden-rows-skipped = { $count ->
    [one] 1 hidden row is left out.
   *[other] { $rows } hidden rows are left out.
}
skip-hidden = Leave hidden rows out
include-hidden = Include hidden rows
opted-out = { $count ->
    [one] 1 person refused marketing, and gets the coupon but no message.
   *[other] { $people } people refused marketing, and get the coupon but no message.
}
no-message = No message
field-sheet = Sheet
field-column = Column that identifies people
automatic = Automatic
read-again = Read it again
send-list = Send the coupons
stock-short = Stock is short: { $left } left for { $people } people. Restock first, or the last rows will fail.
mail-not-set-up = Email isn’t set up on this site, so no email will arrive.
field-send-at = Send at
field-send-at-hint = Empty to send now.
field-notify = Email each person their coupon
notify-or-not = Without a message, people get the coupon but aren’t told about it.
send = Send
discard = Discard
discard-warning = Nobody on this list gets a coupon. You can upload it again.
discard-confirm = Discard this list
stop-sending = Cancel the rest
stop-sending-warning = Those who have no coupon yet won’t get one. Coupons already sent stay valid.
stop-sending-confirm = Stop sending for good
sends-at = Sends on { $time }
list-too-late = Nothing will be sent: the coupon has ended, or expires before the send time.

progress-reading = Reading the file: { $rows } rows so far.
progress-rows = { $done } of { $rows } rows done.
progress-seconds = About { $count } s left.
progress-minutes = About { $count } minutes left.
mail-queued = Emails go out at a steady rate, so a long list takes a while.
download-issued = Download codes and links
download-failures = Download failures
download-hint = Codes and links are for your own SMS tool. If any rows failed, fix them and upload them again. A long list takes a moment to prepare.
failures = Rows that got no coupon

failure-invalid = Not a valid address, number or name.
failure-duplicate = This person is already on the list.
failure-unknown_account = No account has this username or id.
failure-limit_reached = Already has as many as one person may.
failure-sold_out = The stock ran out.
failure-cancelled = Sending was cancelled, or the coupon ended, before this row.
fault-blank = The cell that identifies this person is empty.
fault-not_email = Not a valid email address.
fault-not_phone = Not a valid phone number. One from abroad needs its + and country code.
fault-not_username = Not a valid username.
fault-not_account_id = Not a valid account id.
fault-lost_digits = The spreadsheet stored this as a number and lost digits. Format the column as text and enter it again.
fault-duplicate = The same person as row { $first_row }.
fault-reported_duplicate = This row was a duplicate in the list that it came from. If it is another person, empty its Reason cell.
fault-not_person = A row of totals or headings, not a person.

unreadable-empty = The file has no rows of people.
unreadable-not_a_list = This isn’t a spreadsheet or a text list. Save it as xlsx or CSV.
unreadable-password = The file is protected by a password. Save a copy without one.
unreadable-broken = The file is damaged or could not be opened ({ $detail }). Try saving it again.
unreadable-unclosed_quote = A quotation mark in row { $row } is never closed, so the rows after it can’t be told apart.
unreadable-no_such_sheet = The workbook has no such sheet.
unreadable-no_column = No column of email addresses, phone numbers, usernames or account ids was found. Choose the column, or give it a header such as Email.
unreadable-ambiguous_columns = Two columns could identify people: “{ $first }” and “{ $second }”. Choose one.
unreadable-file_too_large = The file is over { $megabytes } MB. Split it.
unreadable-inflates_too_far = The file holds more than { $megabytes } MB once it is unpacked. Split it.
unreadable-too_many_rows = The list has more than { $max } rows. Split it.
unreadable-row_too_large = Row { $row } has over 1,000 columns or 256 kB of text. Look for a quotation mark that is never closed.
unreadable-too_heavy = Reading the file needed too much memory or time. Save it as CSV.
unreadable-ambiguous_sheets = The sheets “{ $first }” and “{ $second }” look like parts of one list. Choose one, and send the other afterwards.
other-lists = Other sheets hold lists too, and won’t be sent: { $sheets }.
list-kept = Your file and these workbooks are deleted { $days } days after sending. The coupons stay.
list-kept-members = These workbooks are deleted { $days } days after sending. The coupons and the member list stay.
list-erased-members = The workbooks have been deleted. None is kept for more than { $days } days after sending.
list-erased = Your file and its workbooks have been deleted. None is kept for more than { $days } days after sending.
