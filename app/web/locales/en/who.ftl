who-title-drop = Who can grab it
who-title-draw = Who can enter
who-title-sale = Who can buy
field-who = Who can take part
field-member_list_id = Member list

who-anyone = Anyone with the link
who-anyone-brief = Anyone with the link. Easy to get more than once.
who-anyone-hint = One tap, with nothing to type. Very easy to cheat: another browser or a private window counts as a new person.
who-account = People with an account
who-account-brief = People with an account. Accounts are free to make.
who-account-hint = They sign in first. Easy to cheat: one person can make as many accounts as they like.
who-email = People who confirm an email
who-email-brief = People who confirm an email. Each mailbox counts once.
who-email-hint = They type an address, then the code that is sent to it. Each mailbox counts once, but somebody with several mailboxes can still cheat.
who-phone = People who confirm a phone number
who-phone-brief = People who confirm a phone number. Each number counts once.
who-phone-hint = They type a mobile number, then the code that is texted to it. Hard to cheat, since it takes another number each time. Each text may cost money.
who-members = Members only
who-members-brief = Only the people on one of your member lists.
who-members-hint = They confirm an address or a number that is on your list, or come from your own site. Hardest to cheat: nobody else gets in, though a member can count once for each address, number or customer ID that you list for them.

who-mail-capacity = This site can send about { $count } codes in { $lifetime }.
who-also-email = Ask for a confirmed email as well
who-draw-needs-email = People who confirm an email, since a draw must reach its winners.
who-checked-again = In a draw this is checked again for each prize. An entrant who no longer qualifies is passed over.
who-list-choice = { $name } ({ $count })
who-list-deleted = A list that was deleted
who-make-list = For a members-only offer, first make a member list
who-members-of = Members of “{ $name }”
who-with-email = { $who }, with a confirmed email

who-no-mail = This site can’t send email, so people can’t get a code. Only those whose address is already verified can take part.
who-no-texts = This site can’t send texts, so people can’t get a code. Only those whose number is already verified can take part.
who-no-codes = This site can’t send email or texts, so members can’t get a code. Only those who are already verified, or who come from your own site, can take part. Ask whoever runs this site to set up mail.
who-codes-expire = If { $people } people ask for a code at once, sending them all takes about { $wait }, and a code lasts only { $lifetime }. Share the link early so that people sign in ahead, or ask whoever runs this site to send them faster.
who-codes-late = If { $people } people ask for a code now, sending them all takes about { $wait }, and it opens sooner than that. Open it later, so that nobody is still waiting for a code.

guard-who-anyone = No account needed
guard-who-account = For people with an account
guard-who-email = For people with a verified email address
guard-who-phone = For people with a verified phone number
guard-who-members = For this shop’s members only

reason-account_only = This is only for people with an account. Sign in to take part.
reason-phone_only = This is only for people with a verified phone number.
reason-members_only = This is only for the shop’s members. Sign in with the address or number that the shop has for you.
reason-not_member = This is only for the shop’s members, and you’re not on its list. The shop may have another address or number for you.
reason-needs_member_list = Choose the list that people must be on.
reason-only_for_members = A member list goes only with an offer for members.
reason-guests_have_no_name = People who don’t sign in have no name that the till could check. Ask them to sign in, or turn off “Only for the person who got it”.
reason-phone_needs_texts = This site can’t send texts, so it can’t confirm phone numbers.

standing-ineligible = Your turn came, but you were passed over: you were no longer on the shop’s member list, or no longer had the verified address or number that this draw asks for.
draw-passing = Who is passed over
draw-passing-text = When an entrant’s turn comes, the site checks again that they may take part. One who has left the shop’s member list, no longer has the address or number that the draw asks for, has reached the limit or has closed their account is passed over, and the prize goes to the next in line. The list shows who was passed over, and no rank changes. The reason can’t be checked from public data.
