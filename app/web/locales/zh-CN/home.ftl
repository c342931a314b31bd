home-new-offer = 新建活动
home-results = 活动效果
home-period = 时间范围
home-dates = 自选日期
home-dates-or-branch = 自选日期或门店
home-all-branches = 全部门店
home-show-all = 查看全部数据
home-format-day = %-m月%-d日
home-format-month = %Y年%-m月
home-year-comes = first

home-up = ↑ 上期 { $before }
home-up-by = ↑ { $percent }%，上期 { $before }
home-down = ↓ 上期 { $before }
home-down-by = ↓ { $percent }%，上期 { $before }
home-same = 与上期持平
home-coupons-paid = 优惠活动让利 { $discount }，带来销售额 { $sales }。
home-sales-paid = 秒杀收款 { $sales }。
home-compared = 上期为 { $dates }。
home-monthly = 按月
home-values = 查看明细

home-running = 进行中的活动
home-running-all = 查看全部
home-running-empty = 目前没有进行中的活动。

home-attention = 待处理
home-webhook = Webhook 推送失败
home-webhook-remedy = 查看原因并重发
home-refused = { $count } 条通知被拒收
home-refused-remedy = 查看未送达的顾客
home-stalled = 通知暂时发不出去
home-stalled-remedy = 查看待发通知
home-paused = 定期抢券已暂停
home-paused-remedy = 去恢复或结束

home-column-coupon = 活动
home-by-sale = 按秒杀活动
home-by-sale-rest = 更多秒杀活动
by-template-rest = 更多优惠活动
by-source-rest = 更多来源
home-more-lines = 展开其余 { $count } 项
home-export-has-all = 这里最多列出前 50 项，导出文件包含全部。
home-branches-by-month = 以上门店选自所涉自然月中核销最多的门店。
home-branches-empty = 暂无门店。
column-paid-orders = 已付款订单
column-sold-in-sale = 秒杀
