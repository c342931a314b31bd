own-codes = 自有券码
own-codes-lead = 每张券对应一个你导入的券码，互不重复，在你自己的商城或收银系统中使用。
own-codes-none-left = 暂无可发放的券码。导入商城或收银系统生成的券码后，每张券会分到一个，互不重复。
own-codes-tab-new = 新券码
own-codes-tab-used = 已使用的券码
own-codes-file = 券码文件
own-codes-file-hint = 支持 Excel、ODS 或 CSV，最大 200 MB、500 万行。
own-codes-add = 导入券码
own-codes-add-lead = 直接上传商城导出的文件，或每行一个券码的文件。券码按原样保存；导入过的，以及文件中标明已使用或已过期的会被跳过。
own-codes-add-done = 新券码已计入库存。
own-codes-mark = 标记已使用
own-codes-mark-lead = 上传商城导出的订单、带使用次数的券码表，或只含已使用券码的文件，对应的券会显示为已使用。尚未发出却已被使用的券码会从库存中移除。
own-codes-mark-warning = 除非该行标明未使用，文件中的券码都会被视为已使用，且无法撤销。
own-codes-mark-done = 已使用的券码已标记。
own-codes-unchanged = 本次导入没有产生变动。
own-codes-partly = 导入已中途停止，此前已处理的部分会保留。
own-codes-added = 已导入
own-codes-marked = 已标记
own-codes-withdrawn = 移出库存
own-codes-skipped = 已跳过
own-codes-skipped-rows = 跳过的行
own-codes-kept = 明细在上传后保留 { $days } 天。
own-codes-to-offer = 返回活动
own-codes-stop = 停止导入
own-codes-stop-warning = 已导入或已标记的券码会保留。
own-codes-stop-confirm = 确认停止
own-codes-fault-invalid = 未能从这一行识别出券码。
own-codes-fault-lost_digits = 券码已被表格软件改成科学计数法。请重新导出，不要打开，直接上传。
own-codes-fault-duplicate = 已导入过。
own-codes-fault-used = 文件中标明已使用。
own-codes-fault-inactive = 文件中标明已过期或已停用。
own-codes-fault-unknown = 不是本活动的券码。
own-codes-fault-revoked = 券码已在商城使用，但对应的券此前已作废。
own-codes-unreadable-empty = 文件中没有券码。
own-codes-unreadable-no_column = 未找到券码列。请给它加上“券码”表头，或只保留这一列。
own-codes-unreadable-ambiguous_sheets = 工作表“{ $first }”和“{ $second }”都可能是券码，请分别另存后上传。
own-code-revoke = 作废
own-code-revoke-warning = 该券码不会再发给任何人。在你的商城中删除之前，它在那里仍然可用。
own-code-revoke-confirm = 确认永久作废

own-code-line = 券码：{ $code }
own-code-show = 查看券码
own-code-next-step = 线上付款时输入券码，或到店出示。
own-code-copy = 复制券码
own-code-apply = 去使用
own-code-barcode = 券码条形码

mail-store-coupon-subject = { mail-coupon-subject }
mail-store-coupon-action = { mail-coupon-action }
mail-store-coupon-body = { $shop } 送给你一张优惠券。

    { $worth }：{ $name }
    { $conditions }

    券码：{ $code }
    打开以下链接即可自动用券：
    { $apply }

    查看优惠券或放入卡包：
    { $link }

    退订该店铺的邮件：
    { $unsubscribe }
mail-store-expiry-subject = { mail-expiry-subject }
mail-store-expiry-action = { mail-expiry-action }
mail-store-expiry-body = 你在 { $shop } 的优惠券即将过期。

    { $worth }：{ $name }
    { $conditions }

    券码：{ $code }
    打开以下链接即可自动用券：
    { $apply }

    { $link }

    退订该店铺的邮件：
    { $unsubscribe }
mail-apply-action = 去使用

event-own_codes_uploaded = 导入了自有券码
event-used_codes_uploaded = 导入了已使用的券码
reason-too_many_code_uploads = 一个活动最多同时进行 { $max } 个导入，请等待完成后再试。
reason-not_for_own_codes = 自有券码只能用于抢券或定向发放的优惠券，且发放量须为 0、尚未发出过。
reason-no_own_codes = 本活动没有自有券码。
reason-own_codes_are_stock = 本活动的发放量就是导入的券码数量，从 0 开始，不能手动设置。
reason-own_codes_uploaded = 本活动已导入券码，不能改回。
reason-template_has_own_codes = 使用自有券码的优惠券不能用于定期抢券。
reason-own_code_spent_elsewhere = 此券码需在店铺自己的商城或收银系统中使用，不能在这里核销。
