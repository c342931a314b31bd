till-ready = 请扫描券码、订单码，或输入顾客的手机号、邮箱、会员编号。
till-no-branch = 不指定门店
till-move = 切换
till-branch-kept = 这台设备会记住所选门店，之后的核销都记在该门店。
till-branch-save = 使用这家门店
till-give = 请交给顾客
till-for-rest = 其他商品的金额
till-optional-bill = 其他消费金额（选填）
till-other-bill = 账单金额（不含赠品）
till-not-done = 刚才的操作没有成功，请核对后再试一次。
till-not-standing = 这笔核销未生效或已退款，请勿交付商品。
till-no-access = 你无法使用这个收银台
till-no-access-why = 当前登录的账号 { $name } 不是这家店的员工。如果你曾在这里工作，说明店长已将你移除。
till-no-access-next = 请向店长索取新的邀请链接，或改用受邀的账号登录。
till-other-account = 换一个账号
reason-not_own_branch = 请选择你所在的门店。
till-automatic = 无需券的优惠
till-items-all = 账单上的全部商品
till-items-covered = 适用商品
till-items-bought = 购买的商品
till-items-discounted = 享受优惠的商品
till-item-price = 单价
till-item-quantity = 数量
till-more-items = 更多商品
till-first-order-only = 仅限首单
till-first-order = 这是该顾客的首单
till-why-every = 满 { $count } 个{ $spend }，每个减{ $amount }。
till-why-capped = 满 { $count } 个{ $spend }，最多减{ $cap }。
till-why-tier = 已满{ $spend }：{ $off }。
till-why-free = 适用商品中价格最低的 { $count } 件免费。
till-why-cheapest = 适用商品中价格最低的 { $count } 件享{ $off }。
till-why-price = { $count ->
    [0] 没有高于{ $price }的商品，无法享受优惠。
   *[other] { $count } 件商品按每件{ $price }计。
}
