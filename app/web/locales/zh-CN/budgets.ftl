## Automatic offers at checkout, and budgets.

reason-automatic_not_issued = 自动优惠在结账时自动生效，不能作为券发放。
reason-automatic_offers_full = 进行中、待开始和已暂停的自动优惠最多 { $max } 个，请先结束一个。
reason-below_spent_budget = 预算不能低于已用掉的 { $amount }。

source-automatic = 自动优惠
orders-no-code = 无需券码，自动生效

home-low-budget = 活动预算快用完了
home-low-budget-remedy = 去追加预算或结束活动

mail-low-budget-subject = 预算快用完了：{ $name }
mail-low-budget-body = { $shop } 的活动“{ $name }”预算为 { $budget }，目前还剩 { $left }。

    优惠金额超出剩余预算的订单将无法享受该优惠。如需继续，请追加预算：
    { $link }
mail-low-budget-action = 查看活动
