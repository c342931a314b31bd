worth-every = 每满{ $minimum }减{ $amount }
worth-price = 特价{ $amount }
worth-tier-amount = 满{ $minimum }减{ $amount }
worth-tier-percent = 满{ $minimum }享{ $off }
worth-tiers = 多买多省
worth-tiers-amount = 最高减{ $amount }
worth-tiers-percent = 低至{ $off }
worth-half = 半价
worth-one-free = 买一送一
worth-some-free = 买{ $buy }送{ $get }
worth-second-off = 第二件{ $off }
worth-some-off = 买{ $buy }件，另{ $get }件{ $off }
worth-gift = 买{ $buy }赠{ $get }
worth-add-on = 买{ $buy }件，{ $off }换购{ $get }件
condition-cheapest = 优惠按价低的商品计算
condition-sets = 每单限享 { $count } 次
condition-units = 每单限 { $count } 件
condition-quantity = 满 { $count } 件可用
condition-counts-cart = 门槛按整单金额计算
condition-counts-after = 门槛按整单扣除其他优惠后的金额计算
condition-first-order = 仅限首单
condition-tag = “{ $tag }”类商品
condition-except = { $more ->
    [0] { $skus } 除外
   *[other] { $skus } 及另外 { $more } 种商品除外
}
condition-bought = { $more ->
    [0] 需购买 { $skus }
   *[other] 需购买 { $skus } 或另外 { $more } 种商品
}
condition-gifts = { $more ->
    [0] 优惠商品：{ $skus }
   *[other] 优惠商品：{ $skus } 及另外 { $more } 种
}
column-deal = 优惠内容

editor-presets = 或从常用玩法开始
editor-goal-automatic = 自动优惠
editor-goal-automatic-lead = 无需领券。线上下单自动立减，到店由收银员选用。
editor-goal-own = 发放自有券码
editor-goal-own-lead = 上传你的网店或收银系统生成的券码，每位顾客各得一个。
editor-goal-one-free = 买一送一
editor-goal-one-free-lead = 也可以买二送一，送价低的那件。
editor-goal-second-cup = 第二杯半价
editor-goal-second-cup-lead = 也可以是任何商品的第二件，折扣由你定。
editor-goal-every = 每满减
editor-goal-every-lead = 例如每满30减5，消费 60 就减 10。
editor-goal-tiers = 阶梯满减
editor-goal-tiers-lead = 例如满50减5、满100减15，多买多省。
editor-goal-price = 特价
editor-goal-price-lead = 指定商品一口价。
editor-then-codes = 下一步：上传券码

kind-buy_get = 买赠/第二件优惠
kind-every = 每满减
kind-tiers = 阶梯满减
kind-price = 特价
deal-buy = 买几件
deal-get = 另享优惠的件数
field-reward = 优惠力度
reward-free = 免费
reward-half = 半价
reward-percent = 其他折扣
deal-products = 适用商品
deal-products-hint = 每行填一个，例如“拿铁”。线上销售请填商品编码。留空则全店通用。
deal-gifts = 赠品或换购商品
deal-gifts-hint = 每行填一个，例如买咖啡送饼干就填饼干。留空则与适用商品相同。
deal-max-sets = 每单最多享受次数
deal-max-sets-hint = { deal-empty-for-no-limit }
deal-every-spend = 每满
deal-every-spend-hint = 消费每达到一次这个金额，就减一次下面的优惠金额。
deal-tier = 第 { $number } 档
deal-tier-spend = 满
deal-tier-off = 减或打折
deal-tier-unit = 优惠单位
deal-more-tiers = 更多档位
deal-tiers-lead = 按达到的最高一档优惠。用不到的行留空即可。
deal-unit-price = 每件特价
deal-unit-price-hint = 原价更低的商品仍按原价。
deal-max-units = 每单最多件数
deal-max-units-hint = { deal-empty-for-no-limit }
deal-empty-for-no-limit = 留空则不限。

field-min_quantity = 最少件数
field-min_quantity-hint = 只计适用商品。留空则不限。
field-min_spend_counts = 门槛计算方式
min_spend_counts-scope = 只算适用商品
min_spend_counts-cart = 按整单金额
min_spend_counts-cart_after_discounts = 按整单扣除其他优惠后的金额
field-tags = 适用标签
field-tags-hint = 网店里带这些标签的商品也适用，每行填一个。填了商品或标签后，其他商品不再适用。
field-except_skus = 不适用的商品编码
field-except_tags = 不适用的标签
field-except_tags-hint = 例如“特价”。
field-first_order_only = 仅限首单

audience-automatic = 无需领券，自动优惠
deal-uses = 总使用次数
deal-uses-hint = { deal-empty-for-no-limit }
deal-uses-each = 每人限用次数
deal-uses-each-hint = 留空则不限。设了限制后，只有能识别顾客的订单才享受优惠。
field-budget = 活动预算
field-budget-hint = 所有订单合计最多优惠的金额。留空则不限。
field-own_codes = 自有券码
field-own_codes-hint = 券码在活动页上传。顾客在你自己的系统里使用，请在那边设置相同的优惠。
deal-own-codes = 发放我自己系统生成的券码
field-own_code_link = 一键用券链接（选填）
field-own_code_link-hint = 以 https:// 开头，在券码的位置写 {"{"}code{"}"}，例如 shop.example/discount/{"{"}code{"}"}。

trial-title = 试算一单
trial-lead = 商品留空即按适用商品计算，也可以填商品编码或标签。试算不检查日期、时段和次数限制，也不会保存。
trial-product = 商品
trial-price = 单价
trial-quantity = 数量
trial-cell = 第 { $number } 行{ $what }
trial-shipping = 运费
trial-run = 算一算
trial-subtotal = 原价
trial-total = 顾客实付
trial-misfit = 这一单不能享受优惠。{ $why }

offers-kinds-automatic = 自动优惠
offers-kind-automatic = 自动优惠
automatic-lead = 无需领券。活动期间，符合条件的线上订单自动享受，有更划算的优惠时以更划算的为准；到店由收银员选用。店铺主页不会展示此活动。
offers-no-limit = 不限
offers-times-used = 已使用 { $count } 次
offers-budget-left = 预算剩余 { $left }，共 { $total }
offers-budget-spent = 已用预算
offers-budget-lead = 优惠金额超过剩余预算的订单不再享受优惠。点“编辑”可以追加预算。
