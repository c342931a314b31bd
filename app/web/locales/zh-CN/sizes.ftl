field-description = 商品描述（选填）
field-pictures = 商品图片（选填）
field-pictures-hint = 可一次选择多张，第一张为主图。
field-sizes = 尺码（选填）
field-sizes-hint = 用逗号隔开，如 40，41，42。每个尺码有各自的商品编码和库存。
field-product-stock = 库存数量
field-product-stock-hint = 有尺码时，填一个数表示每个尺码各有这么多；也可以逐个填写，如 2，4，3。
pictures-again = 请重新选择图片，出错后浏览器不会保留已选的图片。
done-product-ready = 已添加。
done-picture-first = 已设为主图。
done-picture-remove = 图片已删除。
picture-first = 设为主图
picture-remove = 删除
picture-remove-confirm = 确认删除
picture-number = 第 { $number } 张图片，共 { $count } 张
pictures = 商品图片
description = 商品描述
sizes = 尺码
sizes-count = { $count } 个尺码
sizes-stock-of = { $size } 的库存
sizes-shared = 名称、价格、描述和图片由所有尺码共用。
column-size = 尺码
field-size = 尺码
field-new-size = 新尺码
field-size-sku = 商品编码（选填）
field-size-sku-hint = 留空则自动生成，之后不能修改。
size-add = 添加尺码
size-add-submit = 确认添加
done-size-add = 尺码已添加。已发布的秒杀不会包含它。
product-sell = 发起秒杀
sale-sizes-hint = 有尺码时，填一个数表示每个尺码各这么多；也可以逐个填写，如 2，4，0，其中 0 表示该尺码不参加。
sale-sizes-stock = 现有库存：{ $sizes }。
about-size = { $size }：{ $detail }

size-picker = 尺码
size-choose = 请选择尺码
size-choose-draw = 选择尺码查看抽签结果。
size-sold-out = 已售罄
sizes-sold-out = 所有尺码均已售罄。选择你的尺码，可设置到货通知。
sizes-per-person = 每人限购 { $count } 件，不分尺码
price-from = 低至

offer-restock = 追加活动库存
offer-restock-hint = 从商品的可用库存中划出。
offer-restock-submit = 确认追加
done-sale-restock = 已追加活动库存。
event-offer_restocked = 为秒杀追加了 { $count } 件 { $name }

stock-alert = 有货时通知我
stock-alert-cancel = 取消通知
stock-alert-set = 有货时我们会发一封邮件通知你，但不会为你预留。
stock-alert-set-text = 有货时我们会发一条短信通知你，但不会为你预留。
stock-alert-verify = 请验证邮箱，验证后即可收到到货通知。
stock-alert-no-mail = 本站暂时无法发送邮件，请稍后再来看看。
stock-alert-prove = 填写接收通知的联系方式，输入验证码后即设置成功。
mail-stock-alert-subject = 又有货了：{ $name }
mail-stock-alert-body = 这是你预约的到货通知。{ $shop } 的 { $name } 又有货了。

    我们没有为你预留，先到先得。本通知只发送一次：
    { $link }
mail-stock-alert-action = 前往活动页
sms-stock-alert = { $shop }的{ $name }又有货了 { $link }

reason-one_for_each_size = 请只填一个（各尺码通用），或用逗号隔开填 { $count } 个（每个尺码一个）。
reason-one_size_at_a_time = 每次只能添加一个尺码。
reason-unknown_size = 该商品没有“{ $name }”这个尺码。
reason-has_no_sizes = 该商品不分尺码。请另外添加一个带尺码的商品。
reason-same_limit_for_sizes = 限购数量按商品的所有尺码合计，各尺码须填写相同的数量。
reason-unknown_picture = 该商品已没有这张图片。
reason-too_many_pictures = 每个商品最多 { $max } 张图片。
reason-pictures_too_large = 图片合计超过 { $megabytes } MB。请少选几张，其余的稍后再添加。
reason-not_in_sale = 本场秒杀没有这个商品。
reason-not_sold_out = 现在还有货，无需等待通知。
