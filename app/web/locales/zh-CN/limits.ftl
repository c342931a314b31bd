reason-holder_not_member = 此活动仅限会员参加，这位顾客不在会员名单中。
reason-mailbox_entered = 你的邮箱或手机号已通过另一个账号报名本次抽签，每人限报一次。
