format-time = %Y年%-m月%-d日 %H:%M
format-date = %Y年%-m月%-d日
format-near-time = %-m月%-d日 %H:%M
format-near-date = %-m月%-d日
end-of-day = { $date }当天结束
list-separator = 、
zone-note = 时间均为{ $zone }。

worth-amount = 立减{ $amount }
worth-percent = { $figure }折
worth-free = 免费兑换
condition-minimum = 满{ $amount }可用
condition-cap = 最多减{ $amount }
condition-whole-shop = 全店通用
condition-skus = { $more ->
    [0] 仅限 { $skus }
   *[other] 仅限 { $skus } 及另外 { $more } 种商品
}
valid-days = 有效期 { $count } 天
valid-hours = 有效期 { $count } 小时
valid-from = { $time } 起可用
valid-until = 有效期至 { $time }
stock-left = 剩余 { $left } 张，共 { $total } 张
per-person = 每人限领 { $count } 张
terms = 使用须知

status-unused = 未使用
status-held = 使用中
status-used = 已使用
status-expired = 已过期
status-revoked = 已作废
phase-draft = 草稿
phase-upcoming = 即将开始
phase-open = 进行中
phase-paused = 已暂停
phase-closed = 已结束
phase-sold-out = 已抢光

condition-shipping = 抵扣运费
condition-days = 仅限{ $names }
condition-hours = 限 { $names } 使用
condition-branches = 仅限门店：{ $names }
condition-holder = 仅限本人使用
condition-stackable = 可与其他券叠加
day-mon = 周一
day-tue = 周二
day-wed = 周三
day-thu = 周四
day-fri = 周五
day-sat = 周六
day-sun = 周日
