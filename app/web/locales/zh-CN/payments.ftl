## Paying by card

pay-by-card-within = 下单后 { $span }内用银行卡在线付款。
paying-pay = 支付 { $amount }
paying-or-at-till = 将前往 Stripe 用银行卡付款。也可以到收银台出示本订单付款。
paying-next-step = 请打开订单，用银行卡付款。
paying-starting = 正在准备付款页
paying-starting-lead = 请稍候。本页会自动重试，准备好后自动跳转。
paying-starting-link = 立即重试
paying-leaving = 正在前往 Stripe
paying-leaving-lead = 在 Stripe 完成付款后会自动返回。
paying-leaving-link = 前往付款页
paying-confirming = 正在确认付款结果
paying-confirming-lead = 正在向 Stripe 查询是否到账。如果你已付款，请勿重复付款，可以直接关闭本页。
paying-confirming-link = 立即查询
paying-not-possible = 暂时无法用银行卡付款
paying-back = 返回订单
done-card-paid = 付款成功，谢谢。

paying-receipt = 收据
paying-for = 商品
paying-to = 收款方
paying-amount = 金额
paying-refunded = 已退款
paying-time = 付款时间
paying-reference = Stripe 交易号
paying-test = 测试付款
paying-test-note = 这是一笔测试付款，没有产生真实扣款。
paying-test-amount = { $amount }（测试）
paying-cause-order_refunded = 店铺已为这笔订单办理退款。
paying-cause-too_late = 收到付款时已超过付款期限，商品已无法购买。
paying-cause-cancelled = 付款时订单已取消。
paying-cause-paid_twice = 这笔订单已通过其他方式付款。
paying-cause-wrong_amount = 扣款金额与订单不符。
paying-refund-asking = { $why }正在向 Stripe 申请原路退款。
paying-refund-due = { $why }款项正在原路退回。
paying-refund-sent = { $why }款项已原路退回，最长 10 个工作日到账。
paying-refund-failed = { $why }原路退款未成功，请联系店铺。
paying-refund-disputed = { $why }你已对这笔付款发起拒付，款项只能由你的发卡行退回。
paying-refund-by-hand = { $why }店铺表示已通过其他方式退还款项。

mail-card-receipt-subject = 已收到 { $amount }：{ $name }
mail-card-receipt-body = { $shop } 已收到你为 { $name } 支付的 { $amount }。

    订单号：{ $code }
    Stripe 交易号：{ $reference }

    { $link }
mail-card-receipt-action = 查看订单
mail-card-refund-subject = 退款 { $amount }：{ $name }
mail-card-refund-body = { $why }

    你在 { $shop } 为 { $name } 支付的 { $amount } 将原路退回，最长 10 个工作日到账。

    订单号：{ $code }

    { $link }
mail-card-refund-action = 查看退款
sms-refund = 你在{ $shop }为{ $name }支付的{ $amount }将原路退回 { $link }
mail-card-refund-failed-subject = { $amount } 退款未成功：{ $name }
mail-card-refund-failed-body = { $why }

    你为 { $name } 支付的 { $amount } 未能原路退回，请联系 { $shop } 办理退款。

    订单号：{ $code }

    { $link }
mail-card-refund-failed-action = 查看订单
sms-refund-failed = 你在{ $shop }为{ $name }支付的{ $amount }退款未成功，请联系店铺 { $link }

## An order, for its shop

column-test-payment = 测试付款
card-payment = 银行卡付款
card-status = 状态
card-cause = 退款原因
card-stripe-said = Stripe 的答复：{ $words }
card-state-starting = 尚未开始
card-state-open = 等待顾客付款
card-state-closed = 未能创建付款页
card-state-taken = 正在入账
card-state-paid = 已付款
card-state-refunding = 退款中
card-state-refunded = 已退款
card-state-refund_failed = 退款失败
card-state-refunded_by_hand = 已线下退款
card-cause-order_refunded = 订单已退款
card-cause-too_late = 付款超时
card-cause-cancelled = 订单已取消
card-cause-paid_twice = 重复付款
card-cause-wrong_amount = 金额不符
card-dispute-open = 顾客已向银行发起拒付，请到 Stripe 后台处理。
card-dispute-lost = 顾客拒付成功，银行已扣回这笔款项。
card-dispute-won = 顾客曾发起拒付，现已结案，款项仍归你所有。
card-refund-failed = 顾客尚未收到退款。请重试，或在 Stripe 后台、通过其他方式退还。如果更换过 Stripe 账户，这笔款项在原账户中。
card-refund-blocked-open = 退款未成功。拒付结案前请勿通过其他方式退款，以免重复退款。申诉成功后可在此重试。
card-refund-blocked-lost = 银行已将拒付的款项退还顾客，请勿重复退款。
card-refund = 退款
card-refund-warning = 款项将原路退回顾客的银行卡，且无法撤回。未发货的商品会退回库存。
card-refund-confirm = 确认原路退款
done-card-refund = 订单已退款，到账进度见下方的银行卡付款。
disputed-refund = 退款
disputed-refund-warning = 订单将记为已退款且无法撤回，未发货的商品会退回库存。已被银行扣回的款项，Stripe 不会再次退款。
disputed-refund-confirm = 确认退款
done-disputed-refund = 订单已退款，款项去向见下方的银行卡付款。
refund-retry = 重试退款
done-refund-retry = 正在重新向 Stripe 发起退款。
refund-by-hand = 标记为已线下退款
refund-by-hand-warning = 请确认顾客已收到退款。标记后 Dibs 不会再尝试退款。
refund-by-hand-confirm = 确认顾客已收到
done-refund-by-hand = 已记为线下退款。

home-failed-refund = 有一笔退款失败
home-failed-refund-remedy = 去重试，或自行退还
home-dispute = 有顾客发起拒付
home-dispute-remedy = 请到 Stripe 处理
home-stripe-key = Stripe 密钥已失效
home-stripe-key-remedy = 重新填写后顾客才能付款

## Settings

card-payments = 收款
card-payments-about = 通过 Stripe 收取银行卡付款
paid-by-card = 银行卡（Stripe）
stripe-lead = 顾客在 Stripe 的页面用银行卡付款，款项直接进入你的 Stripe 账户。适用于所有未填写收银页网址的秒杀。
stripe-connect = 连接 Stripe
stripe-replace = 更换密钥
field-stripe-key = Stripe 密钥
field-stripe-key-hint = 以 sk_live_ 开头，测试用的以 sk_test_ 开头。可在 Stripe 后台的“API 密钥”中找到。
field-own-password = 你的密码
field-own-password-hint = 本站的登录密码，用于确认是你本人。
stripe-save = 保存密钥
done-stripe-saved = 已保存，顾客现在可以用银行卡付款了。
stripe-connected = 你的 Stripe 账户
stripe-account = 账户
stripe-key = 密钥
stripe-test-mode = 这是测试模式的密钥，不会产生真实扣款，任何人都能用测试卡付款。这类订单会标记为“测试付款”，不计入首页的数据。
stripe-needs-key = 密钥已失效，顾客无法用银行卡付款，退款也已暂停。请填写同一账户的密钥。
stripe-no-webhook = 本站网址不是 https，Stripe 无法推送通知。付款不受影响，但在 Stripe 发生的退款和拒付最长 10 分钟后才会显示。
stripe-owner-only = 只有店主可以设置 Stripe 密钥。
stripe-sign-in-lead = 为确认是你本人，请重新登录后再更改 Stripe 密钥。
stripe-remove = 停用银行卡收款
stripe-remove-warning = 停用后顾客无法再用银行卡付款，之前的款项只能在 Stripe 后台退款。
stripe-remove-confirm = 确认移除密钥
done-stripe-removed = 已移除 Stripe 密钥。

event-stripe_key_set = 设置了 Stripe 密钥
event-stripe_key_removed = 移除了 Stripe 密钥
event-refund_retried = 重试了订单 { $name } 的退款
event-refunded_by_hand = 将订单 { $name } 标记为已线下退款

## Refusals

reason-not_stripe_secret_key = 这不是 Stripe 的密钥。请使用以 sk_ 开头的密钥，而不是以 pk_ 开头的公钥。
reason-stripe_key_refused = Stripe 不接受这个密钥，请重新完整复制。
reason-stripe_refused = Stripe 拒绝了请求：{ $message }
reason-stripe_busy = Stripe 暂未响应，请稍后再试。
reason-needs_fresh_proof = 请输入密码，或重新登录。
reason-currency_not_at_stripe = 本店的币种不支持银行卡收款。
reason-below_stripe_minimum = 银行卡付款的金额不能低于 { $amount }。
reason-above_stripe_maximum = 银行卡付款的金额不能超过 { $amount }，请降低价格或限购数量。
reason-payments_unfinished = 当前的 Stripe 账户还有未结束的付款页或退款，请等它们结束后再试。付款页最长保留 1 小时。如果密钥已失效，请先填写同一账户的新密钥，它们才能结束。
reason-no_card_payments = 这笔订单不支持银行卡付款。
reason-payment_page_refused = 店铺暂时无法收取银行卡付款，你没有被扣款。请稍后再试，或联系店铺。
reason-payment_confirming = 这笔订单有一笔付款正在确认中。
reason-payment_refunded = 这笔款项正在退回，不能用于支付本订单。
reason-order_lapsed = 这笔订单已超过付款期限。
