sign-in-by-code = 验证码登录
sign-in-by-code-hint = 首次使用或尚未验证过的邮箱、手机号，验证后将自动创建新账号。
sign-in-by-password = 密码登录
sign-in-keeps-wins = 你在此浏览器中的券和订单，登录后会一并转入你的账号。
sign-in-to-verify = 请先按原来的方式登录邮件中提到的账号，再验证邮箱。如果用待验证的邮箱收验证码登录，会另建一个新账号。
field-login-or-phone = 用户名、邮箱或手机号
field-login-or-phone-hint = 手机号请加国家区号，如 +86。
join-sign-in = 用验证码或密码登录

account-back = 返回之前的页面
confirm-by-code = 请先验证身份。
confirm-or-by-code = 也可以用验证码验证身份。
confirm-no-contact = 此操作需要验证码，但你的账号还没有已验证的邮箱或手机号。
confirm-send-code = 发送验证码到 { $to }
reason-confirm_again = 为了账号安全，请重新验证身份。
reason-password_or_code = 密码和验证码只需提供其中一项。

set-email = 设置邮箱
set-email-submit = 发送验证链接
add-email = 绑定邮箱
email-none = 尚未绑定邮箱。
email-change-lead = 新邮箱验证通过之前，原邮箱仍可正常使用。验证通过后，其他设备将退出登录。
email-pending = 打开发到该邮箱的验证链接后，它才会替换原邮箱，在此之前一切照旧。
email-waiting = 验证之前，该邮箱收不到提醒，也不能用来找回密码。
email-resend = 重新发送链接
email-cancel = 不使用该邮箱
email-former = 原邮箱
email-remove = 解绑
email-remove-warning = 目前店铺发到该邮箱的券仍会进入你的卡包。解绑后不再接收，已有的券不受影响。
email-remove-confirm = 确认解绑
verify-switch = 切换账号
verify-settings = 前往我的账号
done-verify-unsent = 邮箱已保存，但本站尚未开通邮件，验证链接未能发出。
done-verify-needless = 没有待验证的邮箱，无需发送链接。
done-email-cancelled = 已取消，不会使用该邮箱。
done-email-removed = 原邮箱已解绑。
mail-replaced-subject = 你的账号已更换邮箱
mail-replaced-body = 你的账号已将 { $email } 更换为其他邮箱。本邮箱不能再登录该账号，也不会再收到它的提醒。

    { $link }

    如果不是你本人操作，请立即联系本站管理员。
mail-replaced-action = 前往我的账号

phone-title = 手机号
phone-lead = 绑定手机号后，可以用验证码登录，并收到店铺发到该号码的券。换绑后，其他设备将退出登录。
add-phone = 绑定手机号
change-phone = 更换手机号
set-phone = 设置手机号
set-phone-submit = 发送验证码到该号码
field-new-phone = 新手机号
remove-phone = 解绑手机号
remove-phone-lead = 解绑后，该号码不能再登录此账号，其他设备也将退出登录。卡包中的券不受影响。
remove-phone-submit = 确认解绑
done-phone-set = 手机号已绑定。
done-phone-removed = 手机号已解绑。
reason-phone_taken = 该手机号已绑定其他账号。
reason-last_way_in = 该手机号是你唯一的登录方式，请先验证邮箱再解绑。

password-none = 你目前用验证码登录，无需密码，也可以设置一个。
password-forgotten = 忘记了？用验证码重新设置
set-password = 设置密码
set-password-lead = 设置后，除了验证码，还可以用 { $name } 和密码登录。
set-password-submit = 保存密码
done-password-set = 密码已保存，其他设备已退出登录。

forgot-no-link = 收不到链接？
forgot-no-mail = 本站无法通过邮件发送重置链接
forgot-unverified = 重置链接只会发到已验证的邮箱。如果你从未验证过邮箱，就无法证明账号属于你，也就不能通过邮件找回。
forgot-ask = 本站管理员可以为你重置密码。如果你是店铺员工，也可以请店主重新邀请你。
forgot-by-code = 也可以用验证码登录：已验证的邮箱或手机号会登录原账号；未验证的会得到一个新账号，其中有发到该邮箱或手机号的券，但没有原账号抢到的券。
forgot-use-code = 用验证码登录
forgot-start-anew = 也可以注册一个新账号，但其中不会有原账号抢到的券。
reset-again = 重新获取链接
