code-form-email = 邮箱
code-form-phone = 手机号
code-form-either = 邮箱或手机号
code-form-send = 获取验证码
code-form-by-mail = 验证码正在发往 { $to }。如未收到，请查看垃圾邮件。
code-form-by-text = 验证码正在通过短信发往 { $to }。
code-form-in-folder = 本站暂时无法发送邮件，{ $to } 收不到验证码。本站管理员可以在邮件文件夹中找到它。
code-form-code = 6 位验证码
code-form-continue = 继续
code-form-resend = 重新发送
code-form-resent = 已重新获取验证码。
code-form-stopped = 如果你曾回复 STOP 退订短信，请先向该号码回复 START，再重新获取验证码。
code-form-seen-by-shops = 你领券或下单的店铺可以看到这个邮箱或手机号。
code-form-other-email = 换个邮箱
code-form-other-phone = 换个手机号
code-form-wait = 你所在的网络获取验证码过于频繁，本次尚未发送。请开启 JavaScript，或 15 分钟后再试。
code-form-checking = 正在进行安全验证，几秒后将自动发送验证码。
code-form-try-again = 重试
reason-not_contact = 请输入邮箱或手机号。
reason-not_login_code = 请输入 6 位数字验证码。
reason-wrong_login_code = 验证码不正确，请核对最新收到的验证码后重试。
reason-login_code_ended = 验证码已过期、已使用或输错次数过多，请重新获取。
reason-login_codes_locked = 该邮箱或手机号的验证码输错次数过多。如已设置密码，可改用密码；否则请 { $hours } 小时后再试。
reason-too_many_login_codes = 获取验证码过于频繁，请 { $minutes } 分钟后再试。
reason-too_many_login_codes_today = 该邮箱或手机号今天获取验证码的次数过多，请 { $hours } 小时后再试。
login-code-minutes = { $count } 分钟
mail-login-code-subject = { $name } 验证码：{ $code }
mail-login-code-body = 请在获取验证码的页面输入：

    { $code }

    验证码 { $time }内有效，仅可使用一次。他人得到验证码即可用你的身份登录 { $site }，请勿告诉任何人，包括店铺员工。

    如非本人操作，请忽略这封邮件。
text-login-code = { $name }：验证码为末尾六位数字，{ $time }内有效，请勿泄露。
