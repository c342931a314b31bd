mail-coupon-subject = { $shop } 送你一张券：{ $worth }
mail-coupon-body = { $shop } 送给你一张优惠券。

    { $worth }：{ $name }
    { $conditions }

    券码：{ $code }
    查看优惠券或放入卡包：
    { $link }

    退订该商家的邮件：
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
