drops-running = 正在抢
drops-upcoming = 即将开抢
drops-empty = 暂时没有可抢的券。商家发布后会第一时间出现在这里。
opens-at = { $time } 开抢
closes-at = 截止到 { $time }

grab = 立即抢
grab-another = 再抢一张
grab-working = 正在抢…
grab-retrying = 网络繁忙，正在重试，请不要离开本页。
grab-unsure = 暂未得到结果。请再点一次查询，不会重复领券。
grab-sign-in = 登录后抢券
grab-won = 抢到了！已放入你的卡包。
grab-show = 查看优惠券
grab-opens-in = 距开抢还有
grab-days = 天
grab-upcoming = 尚未开抢
grab-open = 正在开抢

shelf-usable = 可使用
shelf-used = 已使用
shelf-expired = 已过期
shelf-usable-empty = 还没有可用的券，抢到的券都会放在这里。
shelf-used-empty = 你还没有使用过优惠券。
shelf-expired-empty = 没有过期的优惠券。
coupon-qr = 券码二维码
private-link = 专属链接
private-link-hint = 无需登录即可通过此链接查看本券。拿到链接的人都能使用，请妥善保管。
