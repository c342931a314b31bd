test-shop = 测试店铺
test-shop-named = { $shop }（测试店铺）
test-shop-not-real = 此活动仅供测试。
test-shop-not-for-use = 测试店铺，不可实际使用
test-shop-for-shoppers = 这里的内容仅供测试。除登录验证码外，邮件和短信只显示给店铺员工，不会真实发送。
test-shop-for-staff = 邮件和短信只在后台显示，不会真实发送。

test-shop-choice = 只想先试试？
test-shop-choice-tick = 设为测试店铺
test-shop-choice-hint = 测试店铺不会公开展示，不能真实刷卡收款，邮件和短信只显示、不发送。开店后不能更改。
test-shop-unlisted = 测试店铺不会出现在首页。
test-shop-stripe = 测试店铺只能使用测试密钥，即以 sk_test_ 或 rk_test_ 开头的密钥。
reason-test_shop_is_unlisted = 测试店铺不能在首页展示。
reason-test_shop_needs_test_key = 这是正式密钥。测试店铺只能使用以 sk_test_ 或 rk_test_ 开头的测试密钥。

test-messages = 测试消息
test-messages-about = 本店本应发出的邮件和短信
test-messages-open = 查看消息
test-messages-lead = 以下消息均未真实发送。仅保留最新的 { $count } 条，最长 { $days } 天。
test-messages-codes = 登录验证码、邮箱验证链接和重置密码链接不会显示在这里，只会发给申请人本人。
test-messages-empty = 暂无消息。可以给某个邮箱发一张优惠券，并勾选邮件通知试试。
test-messages-real-shop = 本店不是测试店铺，邮件和短信不会显示在这里。
test-messages-not-sent = 本店是测试店铺，邮件和短信不会真实发送，可在“测试消息”中查看。
test-message-email = 给 { $to } 的邮件
test-message-text = 给 { $to } 的短信
test-message-account = 账号 { $id }
test-message-no-subject = 短信

mailing-shown = 仅显示，未发送
done-given-shown = 优惠券已发放。邮件不会真实发送，可在“测试消息”中查看；对方没有已验证邮箱或已退订的除外。
remind-set-test = 已设置提醒。本店是测试店铺，提醒不会真实发送。
stock-alert-set-test = 已登记。本店是测试店铺，到货通知不会真实发送。
