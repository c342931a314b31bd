giveaway-within = 无需付款，抢到或中签后 { $span }内填写收货地址即可。
giveaway-ordered = 抢到了！请按时填写收货地址。
giveaway-give-address = 填写收货地址
giveaway-address-by = 请在 { $time }前填写收货地址
giveaway-address-or-lose = 无需付款。请在 { $time }前保存收货地址，否则订单将失效。
giveaway-lapsed = 未按时填写收货地址，订单已失效。
standing-giveaway = 你中签了！请按时填写收货地址。

mail-won-giveaway-subject = 你中签了：{ $name }，请在 { $time } 前填写收货地址
mail-won-giveaway-body = 你的报名号 { $entry } 抽中了 { $shop } 的 { $name }。

    无需付款。请在 { $time } 前填写收货地址，否则将顺延给下一位：
    { $link }
    { $zone }

    抽签详情及验证方法：
    { $results }
mail-won-giveaway-action = 填写收货地址
sms-won-giveaway = 已中签，请在{ $time }前填写收货地址
