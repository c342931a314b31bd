field-delivery = 配送方式
delivery-pickup = 到店自提
delivery-shipping = 快递发货
field-shipping_fee = 运费
field-shipping_fee-hint = 每笔订单收取一次，留空为包邮。
field-ships_to = 配送国家或地区
field-ships_to-hint = 用逗号分隔，如“中国，日本，欧盟”，也可填“全球”。留空则只配送到店铺所在的国家或地区。

shipping-title = 配送
shipping-address = 收货地址
shipping-worldwide = 全球
shipping-terms = 配送至{ $places }，每单运费 { $fee }
shipping-terms-free = 配送至{ $places }，包邮
shipping-included = 含运费 { $fee }
shipping-next-step = 填写收货地址、付款和查看物流，请打开订单。
shipping-awaits-address = 待填写地址
shipping-not-yet = 待发货
shipping-shipped = 已发货
shipping-shipped-at = 已于 { $time } 发货
shipping-track = 查看物流

address-ask = 填写收货地址
address-then-pay-by = 请填写收货地址，并在 { $time }前付款，否则订单将失效。
address-to-ship = 请填写收货地址，店铺才能发货。
address-country = 国家或地区
address-only-country = 仅配送至{ $country }。
address-change-country = 按所选国家或地区填写
address-name = 收货人
address-street = 街道地址
address-unit = 楼层、房间号（选填）
address-district-street = 区县、街道及门牌号
address-building = 小区、楼栋、房间号（选填）
address-city = 城市
address-town = 城镇
address-suburb = 城区
address-district = 地区
address-state = 州
address-province = 省份
address-prefecture = 都道府县
address-emirate = 酋长国
address-county = 郡（选填）
address-region = 省或州（选填）
address-zip = 邮编
address-postcode = 邮编
address-pin = 邮编
address-eircode = 邮编（选填）
address-postal = 邮编
address-postal-optional = 邮编（选填）
address-phone = 联系电话
address-phone-optional = 联系电话（选填）
address-save = 保存地址
address-change = 修改地址
address-kept = 发货前可以修改。发货 { $days } 天后，本站会删除该地址。
done-address = 收货地址已保存。

packing = 待发货
packing-empty = 暂无待发货订单。选择快递发货的秒杀，订单付款后会显示在这里。
packing-page-done = 本页订单已全部发货。
packing-first = 查看其余订单
packing-count = { $count ->
   *[other] { $parcels } 单待发货
}
packing-picks = 按商品汇总
packing-changed = 付款后更新过地址：{ $time }
packing-print = 打印
packing-list = 发货单
packing-print-hint = 请用浏览器菜单打印本页。
packing-print-more = 请用浏览器菜单打印本页，再打印下一页。本页为其余订单中最早的 1,000 单。
packing-upload = 导入快递单号
packing-upload-lead = 填了快递单号的订单会标记为已发货，并通知顾客。重复导入不会重复发货。
packing-file = 表格
packing-file-hint = 可用导出的发货单（填好最后一列），也可用含订单号的快递公司表格。支持 Excel 和 CSV，最多 5,000 行。
packing-carrier = 快递公司（选填）
packing-carrier-hint = 用于表格中未填快递公司的行。
packing-upload-submit = 导入并发货
packing-shipped = 发货成功
packing-unchanged = 此前已发货
packing-blank = 未填单号
packing-failed = 失败
packing-none-failed = 填了快递单号的行已全部处理。
packing-all-blank = 表格中没有快递单号，未发货任何订单。
packing-some-failed = 部分行导入失败，其余已处理。请修改下列各行后重新导入。
column-packing-size = 尺码
column-packing-name = 收货人
column-packing-line1 = 地址 1
column-packing-line2 = 地址 2
column-packing-city = 城市
column-packing-region = 省或州
column-packing-postal = 邮编
column-packing-country = 国家或地区
column-packing-phone = 电话
column-packing-note = 备注
column-packing-carrier = 快递公司
column-packing-tracking = 快递单号
column-packing-no-address = 无收货地址
column-packing-shared = 地址重复
column-packing-disputed = 顾客已拒付
order-ship = 确认发货
done-order-ship = 已标记为发货。
order-retrack-fold = 修改物流信息
order-retrack-fold-hint = 修改后会重新通知顾客。
order-retrack = 保存物流信息
done-order-retrack = 物流信息已保存。

shared-addresses = 重复地址
shared-addresses-lead = 本场秒杀中，不同顾客填写了同一个地址。可能是一人多号，也可能是家人或室友。
shared-addresses-count = 有 { $count } 笔订单与其他顾客的收货地址相同。
shared-addresses-review = 去查看
shared-addresses-group = { $street }：{ $count } 笔订单
shared-addresses-empty = 没有顾客使用相同的地址。
shared-refund = 退款
shared-refund-warning = 退款后无法撤回。通过 Dibs 刷卡支付的款项会原路退回，其他款项需自行退还。未发货的商品会退回库存。
shared-refund-confirm = 确认退款
done-shared-refund = 订单已退款。如果不是通过 Dibs 刷卡支付的，请自行把钱退给顾客。
shared-addresses-cut = 仅显示 { $count } 笔订单。取消或退款后，会显示其余订单。

till-shipping-only = 这是已付款的快递订单。请勿收款，也不要交付商品。
till-unpaid-to-ship = 这是快递订单。可以收款，但不要交付商品。
till-paid-to-ship = 已收款。该订单将快递发货，请勿交付商品。

mail-shipped-subject = 已发货：{ $name }
mail-shipped-body = 你在 { $shop } 购买的 { $name } × { $quantity } 已发货。

    { $facts }

    { $link }
mail-shipped-action = 查看订单
mail-shipped-tracked-subject = 已发货：{ $name }
mail-shipped-tracked-body = 你在 { $shop } 购买的 { $name } × { $quantity } 已发货。

    { $facts }

    { $link }
mail-shipped-tracked-action = 查看物流
mail-shipped-order = 订单号：{ $value }
mail-shipped-carrier = 快递公司：{ $value }
mail-shipped-number = 快递单号：{ $value }
sms-shipped = 你在{ $shop }购买的{ $name }已发货（{ $tracking }）。{ $link }
sms-untracked = 暂无单号

reason-only_for_shipping = 只有快递发货的秒杀才能设置此项。
reason-no_country_named = 找不到“{ $name }”这个国家或地区。请检查名称，或填写两位字母代码。
reason-not_shipped_there = 本场秒杀不配送至该国家或地区。
reason-not_postal_code = 邮编格式不正确，应类似 { $example }。
reason-unknown_region = 请检查英文拼写，或填写缩写，如 { $example }。
reason-needs_delivery_address = 请先填写收货地址再付款。
reason-order_needs_no_address = 订单已失效，无需填写地址。
reason-order_is_picked_up = 这是自提订单，没有收货地址和物流信息。
reason-order_is_to_be_shipped = 这是快递订单，不能在收银台取货。
reason-order_shipped = 该订单已发货。
reason-order_not_shipped = 该订单尚未发货。
reason-nothing_to_ship = 该订单未付款、已取消或已退款，请勿发货。
reason-no_such_order = 本店没有这个订单号。
reason-shipped_under_another_number = 该订单已用另一个单号发货。如需修改，请打开该订单。
reason-order_on_earlier_row = 第 { $row } 行已为该订单填写了另一个单号，每笔订单只能有一个。
reason-not_tracking_number = 这看起来是备注。如果确实是快递单号，请到订单页填写。
reason-tracking_rounded = 单号的末几位已被表格软件舍去。请把该列设为文本格式，再重新粘贴单号。
reason-no_tracking_columns = 表格需要一列完整的订单号，和一列标题为“快递单号”的单号。可直接使用导出的发货单。
reason-too_many_tracking_rows = 表格超过 { $max } 行，请分批导入。
