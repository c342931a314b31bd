front-title = 优惠活动
front-draw-closes = { $time }截止报名
poster-scan-draw = 扫码参加抽签
reason-no_public_page = 只有已发布的抢券或秒杀活动才有链接。
