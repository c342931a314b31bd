factor = 两步验证
factor-off = 开启后，每次登录还需输入验证器应用中的动态码。即使密码泄露或邮箱被盗，别人也无法登录。
factor-is-on = 已开启
factor-on = 登录时还需输入验证器应用中的动态码。
factor-needs-setup = 本站已无法校验你的动态码，目前只能用恢复码登录。请重新绑定验证器。
factor-codes-left = { $count ->
    [0] 恢复码已用完，请立即重新生成。
   *[other] 还剩 { $count } 个恢复码。
}
factor-turn-on = 开启
factor-turn-off = 关闭
factor-move = 重新绑定验证器

factor-add = 设置两步验证
factor-add-lead = 请先安装验证器应用，如 Microsoft Authenticator、Google Authenticator 或密码管理器。设置完成后，其他设备将退出登录，之前绑定的验证器和恢复码（如有）也会失效。
factor-add-submit = 显示二维码
factor-scan = 打开验证器应用，添加账号并扫描此二维码。
factor-qr = 供验证器应用扫描的二维码
factor-type-key = 也可以在应用中手动输入密钥：
factor-open-app = 用本机的验证器打开
factor-first-code = 然后输入应用显示的 6 位动态码，验证通过后才会生效。
factor-app-code = 动态码
factor-present-code = 当前已绑定验证器的动态码
factor-present-code-hint = 也可以输入恢复码。10 分钟内刚登录过的，无需填写。
factor-confirm = 确认开启
done-factor-added = 两步验证已开启，其他设备已退出登录。

factor-codes = 你的恢复码
factor-codes-lead = 无法使用验证器时，可以用恢复码登录，每个只能用一次。恢复码只显示这一次，请妥善保存在手机以外的地方。
factor-codes-download = 下载恢复码
factor-codes-saved = 我已保存
factor-renew = 重新生成恢复码
factor-renew-lead = 将生成 10 个新的恢复码，现有的恢复码随即失效。
factor-renew-submit = 确认生成
done-factor-renewed = 原来的恢复码已失效。

factor-remove = 关闭两步验证
factor-remove-lead = 关闭后，登录不再需要动态码，恢复码也将失效。
factor-remove-submit = 确认关闭
done-factor-removed = 两步验证已关闭。

factor-sign-in-lead = 请输入验证器应用显示的 6 位动态码，完成登录。
factor-no-app = 无法使用验证器？
factor-recovery-code = 恢复码
factor-recovery-code-hint = 开启两步验证时保存的恢复码，每个只能用一次。
factor-recovery-submit = 用恢复码登录
factor-all-lost = 如果恢复码也已丢失，请联系本站管理员为你关闭两步验证。

reason-second_factor_needed = 该账号已开启两步验证，登录还需输入验证器应用中的动态码。
reason-sign_in_ended = 本次登录已过期，请重新登录。
reason-not_second_factor_code = 请输入 6 位动态码，或由字母和数字组成的 16 位恢复码。
reason-wrong_app_code = 动态码不正确。如果一直失败，请检查手机时间是否准确。
reason-app_code_used = 该动态码已用过，请等待应用显示下一个。
reason-wrong_recovery_code = 恢复码不正确或已用过。
reason-second_factor_locked = 错误次数过多，请使用恢复码，或 { $minutes } 分钟后再试。
reason-second_factor_unreadable = 本站已无法校验你的动态码。请用恢复码登录后重新绑定验证器，或联系本站管理员。
reason-second_factor_already_on = 已用该密钥开启两步验证。
reason-no_second_factor = 该账号尚未开启两步验证。

mail-second-factor-added-subject = 两步验证已开启
mail-second-factor-added-body = 账号 { $username } 已绑定验证器应用，今后登录还需输入其中的动态码。

    { $link }

    如果不是你本人操作，请立即联系本站管理员。
mail-second-factor-added-action = 前往我的账号
mail-second-factor-removed-subject = 两步验证已关闭
mail-second-factor-removed-body = 账号 { $username } 的两步验证已关闭，登录不再需要动态码。

    { $link }

    如果不是你本人操作或申请的，请立即修改密码并联系本站管理员。
mail-second-factor-removed-action = 前往我的账号
mail-second-factor-codes-renewed-subject = 你的恢复码已更新
mail-second-factor-codes-renewed-body = 账号 { $username } 已重新生成恢复码，原来的恢复码已失效。

    { $link }

    如果不是你本人操作，请立即修改密码并联系本站管理员。
mail-second-factor-codes-renewed-action = 前往我的账号
mail-second-factor-recovery-code-used-subject = 你的账号使用了一个恢复码
mail-second-factor-recovery-code-used-body = 有人用恢复码登录了账号 { $username }。如果你的验证器已丢失，请重新绑定：

    { $link }

    如果不是你本人操作，请立即修改密码并重新生成恢复码。
mail-second-factor-recovery-code-used-action = 前往我的账号
mail-second-factor-locked-subject = 你的账号多次输错动态码
mail-second-factor-locked-body = 有人输入了账号 { $username } 的正确密码或登录验证码，随后多次输错动态码。动态码登录已暂时锁定，恢复码仍可使用。

    { $link }

    如果不是你本人操作，说明你的密码已泄露，或有人能查看你的邮件、短信，请尽快修改相关密码。
mail-second-factor-locked-action = 前往我的账号

devices = 登录设备
devices-see = 查看已登录的设备
devices-lead = 你的账号已在以下设备登录。如有陌生设备，请将其退出并修改密码。
devices-limit = 一个账号最多同时在 { $max } 台设备上登录，超出后最早登录的设备会自动退出。
devices-end-others = 退出其他所有设备
devices-end-others-confirm = 确认退出
device-name = { $browser }（{ $platform }）
device-unknown = 未知浏览器或应用
device-current = 当前设备
device-began = { $ago }登录
device-in-use = 正在使用
device-seen-lately = { $hours } 小时内使用过
device-seen = 最近使用：约 { $ago }
device-end = 退出登录
done-device-ended = 该设备已退出登录。
done-devices-ended = 其他设备已退出登录。
browser-wechat = 微信
browser-alipay = 支付宝
browser-qq-browser = QQ 浏览器
browser-uc-browser = UC 浏览器
browser-huawei-browser = 华为浏览器
