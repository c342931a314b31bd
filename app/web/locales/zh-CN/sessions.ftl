guest = 游客
give-kind-none = 未留联系方式
trouble-sign-in = 请先登录

reason-needs_own_account = 此操作需要你自己的账号，请先登录。
reason-customer_elsewhere = 你是从另一家店铺的网站或 App 进入的，该登录仅在那家店铺有效。请登录你自己的账号后继续。
reason-sign_in_link_spent = 登录链接 5 分钟内有效，且只能使用一次。请回到店铺的网站或 App 重新打开。
reason-not_path_in_shop = 请填写本店已发布页面的路径，或 /wallet。
reason-token_or_password = token 与账号密码只能二选一。

welcome = 欢迎光临{ $shop }
welcome-lead = 你将以{ $shop }顾客的身份登录。
welcome-continue = 继续
welcome-replaces = 此浏览器已登录其他账号。继续将退出该账号，并以{ $shop }顾客的身份登录。
welcome-replaces-guest = 你目前是游客。继续将以{ $shop }顾客的身份登录，游客卡包将无法找回。如需保留，请先点击页面顶部的“游客”并登录。
welcome-switch = 切换并继续
welcome-stay = 暂不切换
welcome-spent = 链接已失效

own-guest = 你目前是游客
own-guest-lead = 你领到的券只保存在此浏览器中。登录后即可长期保留，换设备也能查看。
own-guest-keep = 登录并保留
own-guest-leave = 退出登录
own-guest-leave-warning = 游客退出后无法再次登录，卡包和订单将无法找回。已保存的优惠券链接仍可使用。
own-guest-leave-confirm = 确认退出
own-guest-delete = 删除我的数据
own-guest-delete-warning = 卡包、提醒和收货地址将被删除，且无法恢复。店铺仍会保留相关的优惠券和订单记录。
own-guest-delete-confirm = 确认删除
own-customer = 已通过{ $shop }登录
own-customer-of-unknown = 已通过店铺登录
own-customer-lead = 你是从店铺的网站或 App 登录的，仅可使用该店铺的活动、优惠券和订单。
own-customer-switch = 改用自己的账号
