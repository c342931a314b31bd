grab-cookies = 浏览器没有保存本站的 Cookie，这次没有抢成。请允许 Cookie，或换个浏览器打开链接再试。

prove-account = 用验证码登录即可参加，无需密码。
prove-email = 验证邮箱后即可参加。
prove-phone = 验证手机号后即可参加。
prove-members = 会员专享，请填写你在店铺登记的联系方式。
prove-password = 用密码登录
prove-lost = 页面已过期，或浏览器禁用了本站需要的 Cookie。请重新获取验证码。
prove-lacks-email = 你的账号还没有验证邮箱。
prove-lacks-phone = 你的账号还没有绑定手机号。
prove-lacks-contact = 会员专享。你的账号还没有验证过邮箱或手机号，无法核对会员身份。
prove-unlisted = { $who } 不在{ $shop }的会员名单中。你在店铺登记的可能是别的邮箱或手机号。
prove-unlisted-you = 你不在{ $shop }的会员名单中。店铺登记的可能是你的邮箱或手机号。
prove-replaces = 当前登录的是 { $name }。在这里验证其他邮箱或手机号，会切换到另一个账号。
prove-replaces-customer = 你是从店铺的网站或 App 登录的。在这里验证后，会切换到另一个账号。
prove-add = 绑定到当前账号
prove-add-phone = 绑定手机号后参加
remind-prove = 填写接收提醒的联系方式，输入验证码后即设置成功。
prove-not-now = 暂不设置
prove-no-updates = 未开启 JavaScript，到点后本页不会自动更新。
remind-set-text = 开始前我们会发短信提醒你。

keep = 保存到账号，以防丢失
keep-by-code = 目前只保存在这个浏览器里。用验证码登录后，换设备也能找回。
keep-by-account = 目前只保存在这个浏览器里。登录或注册后，换设备也能找回。
keep-sign-in = 保存到账号
done-kept = 已保存到你的账号，换设备登录也能查看。
