look = 店铺主页
share-shop = 分享店铺主页
field-colour = 主题色
field-colour-hint = 用于店铺页面、优惠券和邮件。链接和按钮会自动调整深浅，保证清晰易读。
field-logo = 店铺 Logo
field-logo-hint = 方形图片效果最好，分享链接时也会显示。
remove-logo = 移除 Logo
event-shop_edited = 修改了店铺主页
storefront-lead = { $shop } 的优惠券和秒杀
storefront-empty = 暂时没有活动，请稍后再来。
storefront-link = { $shop } 的更多活动

print-poster = 打印海报
poster = 海报
poster-hint = 请在浏览器菜单中打印本页。只会打印海报，并铺满整张纸。
poster-scan = 用手机扫一扫
poster-shop = 本店优惠券和秒杀

first-steps = 快速上手
first-look = 设置 Logo 和主题色
first-publish = 创建并发布第一张优惠券
first-grab = 打开店铺主页，像顾客一样抢一张
first-redeem = 在收银台核销这张券
first-done = 已完成
