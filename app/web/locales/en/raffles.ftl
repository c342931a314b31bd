# What an entrant sees.
entry-size = Your size: { $size }
entry-change-size = To change size, choose another above.
entry-change-to = Change to { $size }
entry-withdraw = Withdraw
entry-withdraw-confirm = Yes, withdraw my entry
entry-withdraw-warning = You can enter again until the closing.
entry-withdrawn = Your entry is withdrawn.
entry-one-for-all-sizes = A fair draw: one entry each for all sizes. You can change your size until the closing, and it doesn’t matter when you enter.
standing-excluded = The shop excluded your entry before the closing, so it could not win.
reason-entries_fixed = The draw has closed, so its entries can no longer change.

# The public page.
draw-excluded = Excluded
draw-excluded-count = Excluded by the shop
draw-excluding = Entries that the shop excludes
draw-excluding-text = Until the closing, the shop can exclude entries, such as several that seem to be one person’s. It is shown neither the seed nor the order. An excluded entry keeps its rank and is marked in the list, and its prize goes to the next in line, so no other rank changes.

# The merchant's list.
entrants = Entrants
entrants-open = You can exclude entries, and undo that, until { $time }. An excluded entry can’t win. It stays in the public list, marked, and its entrant learns of it with the result.
entrants-closed = Entries are closed, so exclusions can no longer change.
entrants-flags = A flag is a hint, not proof: a family, an office or a phone company’s customers can share one network.
entrants-all = All
entrants-flagged = Flagged
entrants-excluded = Excluded
entrants-not-won = Didn’t win
entrants-one-network = One network
entrants-search = Whole name or entry number
entrants-name = Entrant
entrants-size = Size
entrants-shares = Flags
entrants-mailbox = Shares a mailbox or number
entrants-network = { $count } entries from this network
entrants-large-network = { $count } or more entries from this network
entrants-exclude = Exclude
entrants-include = Undo exclusion
entrants-exclude-all = Exclude these { $count }
entrants-empty = Nobody has entered.
entrants-none = There are no such entries.
entrants-none-so-far = None so far. Go on to the next page to look further.
entrants-not-found = No entrant has that name or entry number. Type all of it.
done-entry-exclude = Excluded. You can undo that until the closing.
done-entry-include = The exclusion is undone.
event-entries_excluded = Excluded entries from the draw for { $name }: { $count }
event-exclusions_undone = Undid exclusions from the draw for { $name }: { $count }
