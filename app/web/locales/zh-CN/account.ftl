sign-in = 登录
sign-out = 退出登录
register = 注册账号
register-submit = 注册
no-account = 还没有账号？
have-account = 已有账号？
setup = 创建管理员账号
setup-lead = 管理员负责运行本站并开设店铺。此链接只能使用一次。
change-password = 修改密码

field-login = 用户名
field-username = 用户名
field-username-hint = 可使用文字、数字、点、连字符和下划线。
field-password = 密码
field-chosen-password = 密码
field-chosen-password-hint = 至少 8 个字符。
field-email = 邮箱（选填）
field-current-password = 当前密码
field-new-password = 新密码
field-new-password-hint = 至少 8 个字符。修改后其他设备将退出登录。

done-signed-out = 你已退出登录。
done-password = 密码已修改，其他设备已退出登录。
done-operator = 你已成为管理员，现在来开设第一家店铺吧。
