reason-holder_not_member = This drop is for members only, and this customer is not on its list.
reason-mailbox_entered = Your mailbox or phone number already has an entry in this draw, made with another account. Each person may enter once.
