# What an entrant sees.
entry-size = 你报名的尺码：{ $size }
entry-change-size = 如需更换尺码，请在上方重新选择。
entry-change-to = 改为 { $size }
entry-withdraw = 取消报名
entry-withdraw-confirm = 确认取消报名
entry-withdraw-warning = 截止前可以重新报名。
entry-withdrawn = 已取消报名。
entry-one-for-all-sizes = 公平抽签：每人限报一个尺码，截止前可更换，早晚都一样。
standing-excluded = 店铺在截止前取消了你的抽签资格，本次报名无法中签。
reason-entries_fixed = 报名已截止，无法再更改。

# The public page.
draw-excluded = 已取消资格
draw-excluded-count = 被店铺取消资格
draw-excluding = 被店铺取消资格的报名
draw-excluding-text = 截止前，店铺可以取消部分报名的资格，例如疑似同一人的多个报名。店铺此时看不到种子和名次。被取消资格的报名保留名次并在名单中标出，名额顺延给下一位，其他人的名次不变。

# The merchant's list.
entrants = 报名名单
entrants-open = { $time }前可以取消或恢复报名资格。被取消资格的报名不能中签，但会保留在公开名单中并标出，顾客在开奖后得知。
entrants-closed = 报名已截止，无法再取消或恢复资格。
entrants-flags = 标记仅供参考：家人、同事或同一家手机网络的用户都可能共用一个网络。
entrants-all = 全部
entrants-flagged = 有标记
entrants-excluded = 已取消资格
entrants-not-won = 未中签
entrants-one-network = 同一网络
entrants-search = 完整的名称或报名号
entrants-name = 顾客
entrants-size = 尺码
entrants-shares = 标记
entrants-mailbox = 与他人共用邮箱或手机号
entrants-network = 同一网络有 { $count } 个报名
entrants-large-network = 同一网络至少有 { $count } 个报名
entrants-exclude = 取消资格
entrants-include = 恢复资格
entrants-exclude-all = 取消这 { $count } 个报名的资格
entrants-empty = 暂无报名。
entrants-none = 没有符合条件的报名。
entrants-none-so-far = 暂未找到，请翻到下一页继续查找。
entrants-not-found = 没有找到，请输入完整的名称或报名号。
done-entry-exclude = 已取消资格，截止前可以恢复。
done-entry-include = 已恢复资格。
event-entries_excluded = 取消了 { $name } 抽签中 { $count } 个报名的资格
event-exclusions_undone = 恢复了 { $name } 抽签中 { $count } 个报名的资格
