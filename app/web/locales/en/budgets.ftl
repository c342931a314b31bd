## Automatic offers at checkout, and budgets.

reason-automatic_not_issued = An automatic offer applies by itself at checkout. It can’t be sent as coupons.
reason-automatic_offers_full = A shop can have { $max } automatic offers running, scheduled or paused. End one first.
reason-below_spent_budget = The budget can’t go below the { $amount } already spent.

source-automatic = Automatic offer
orders-no-code = None: applied automatically

home-low-budget = An offer’s budget is running low
home-low-budget-remedy = Raise the budget, or end the offer

mail-low-budget-subject = Budget running low: { $name }
mail-low-budget-body = { $name } at { $shop } has { $left } left of its { $budget } budget.

    An order whose discount would go over the budget doesn’t get the offer. To keep it going, raise the budget:
    { $link }
mail-low-budget-action = Open the offer
