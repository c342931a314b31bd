embed-title = 优惠活动
embed-details = 查看详情
embed-new-tab = （在新标签页中打开）
embed-waiting = 下一场尚未排期，排期后会显示在这里。
embed-unavailable = 活动不存在或已下线。
embed-trouble = 活动暂时无法显示，稍后会自动重试。

embed-code = 嵌入你的网站
embed-code-hint = 粘贴一行 HTML 代码，访客就能看到倒计时和实时库存。
embed-copy = 复制代码
embed-look = 查看效果
embed-language = 默认按访客浏览器的语言显示中文或英文。如需固定语言，请在代码中的网址后加上 ?language=zh-CN 或 ?language=en。
embed-needs-https = 管理员为本站开启 HTTPS 后，浏览器才会在 HTTPS 网站上显示它。
