mail-coupon-subject = { $shop } 送你一张券：{ $worth }
mail-coupon-body = { $shop } 送给你一张优惠券。

    { $worth }：{ $name }
    { $conditions }

    券码：{ $code }
    查看优惠券或放入卡包：
    { $link }

    退订该店铺的邮件：
    { $unsubscribe }
mail-verify-subject = 请验证你的邮箱
mail-verify-body = 账号 { $username } 填写了此邮箱。如果是你本人，请在两天内打开以下链接：

    { $link }

    如果不是，请忽略本邮件。
mail-reset-subject = 重置密码
mail-reset-body = 如需为 { $username } 设置新密码，请在一小时内打开以下链接：

    { $link }

    如果不是你本人操作，请忽略本邮件，密码不会改变。
mail-alert-subject = Dibs 需要检查：{ $first }
mail-alert-body = 节点 { $node } 自上封邮件以来的错误数：{ $count }

    { $troubles }

    每条错误都记在该节点的日志里。当前情况见运行状态页：
    { $link }
mail-expiry-subject = { $shop } 的券即将过期：{ $worth }
mail-expiry-body = 你在 { $shop } 的优惠券即将过期。

    { $worth }：{ $name }
    { $conditions }

    券码：{ $code }
    { $link }

    退订该店铺的邮件：
    { $unsubscribe }
mail-reminder-subject = { $time } 开抢：{ $name }
mail-reminder-body = 这是你预约的提醒。{ $shop } 的 { $name } 将于 { $time } 开抢。
    { $zone }

    请提前登录，做好准备：
    { $link }
mail-draw-reminder-subject = { $time } 开始报名：{ $name }
mail-draw-reminder-body = 这是你预约的提醒。{ $shop } 的 { $name } 抽签将于 { $time } 开始报名。
    { $zone }

    不用着急，截止前报名即可：
    { $link }
mail-series-stopped-subject = 定期抢券已停止：{ $name }
mail-series-stopped-body = { $shop } 的定期抢券“{ $name }”已自动暂停。

    { $why }

    在你处理并恢复之前，不会再发布新的场次：
    { $link }
mail-won-coupon-subject = 你中签了：{ $name }
mail-won-coupon-body = 你的报名号 { $entry } 抽中了 { $shop } 的 { $name }，已放入你的卡包：
    { $link }
    { $until }

    抽签详情及验证方法：
    { $results }
mail-won-order-subject = 你中签了：{ $name }，请在 { $time } 前付款
mail-won-order-body = 你的报名号 { $entry } 抽中了 { $shop } 的 { $name }。

    请在 { $time } 前付款，否则将顺延给下一位：
    { $link }
    { $zone }

    抽签详情及验证方法：
    { $results }
mail-not-won-subject = { $name } 的抽签结果
mail-not-won-body = { $shop } 的 { $name } 已开奖。

    { $outcome }

    你的报名号是 { $entry }。抽签详情及验证方法：
    { $results }
mail-called-off-subject = { $name } 的抽签已取消
mail-called-off-body = 你报名了 { $shop } 的 { $name } 抽签。

    { $outcome }
