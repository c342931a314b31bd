sms-coupon = { $shop }送你一张券：{ $offer } { $link }
    退订 { $unsubscribe }
sms-reminder = { $shop }的{ $name }将于{ $time }开抢 { $link }
sms-draw-reminder = { $shop }的{ $name }抽签将于{ $time }开始报名 { $link }
sms-draw = { $shop }的{ $name }抽签结果：{ $result } { $link }
sms-won = 已中签
sms-won-order = 已中签，请在{ $time }前付款
sms-in-line = 未中签，候补第{ $place }位
sms-not-won = 未中签
sms-lapsed = 中签资格已失效
sms-called-off = 抽签已取消

reason-not_mobile = 请输入手机号，这个号码收不到短信。
reason-no_texts = 本站暂未开通此类短信。
reason-country_not_texted = 本站暂不支持向该国家或地区发送短信。
reason-texts_used_up = 今日短信额度已用完，请稍后再试，或改用邮箱。

field-text = { $count ->
   *[other] 通过短信通知每个手机号（最多 { $texts } 条）
}
texts-consent = 请只发给同意接收短信的顾客。已退订的号码会自动跳过。
texts-take-days = 本店每天最多可发 { $texts } 条优惠券短信，其余顺延到之后几天。
texts-elsewhere = { $count ->
   *[other] 有 { $texts } 个号码所在的国家或地区暂不支持短信。
}
texts-queued = 短信会匀速发出，且每天有上限，名单较长时需要一些时间。
texts-paused = 本站暂时无法发送短信。待发短信不会丢失，恢复后会继续发出。
unsent-not_mobile = 这不是手机号。
unsent-other_country = 本站不支持向该国家或地区发送短信。
unsent-no_texts = 本站当时尚未开通短信。
unsent-over_cap = 当天的短信额度已用完。
unsent-unconfirmed = 短信服务商一直没有确认，对方可能没有收到。
