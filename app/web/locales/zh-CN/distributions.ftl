new-distribution = 定向发放
nothing-to-send = 还没有可发放的券。
nothing-to-send-named = 没有名称匹配且可以发放的券。
newest-to-send = 这里只列出最新的 { $count } 种券，更早的请搜索。
distribution-draft = 草稿
distribution-scheduled = 待发放
distribution-running = 发放中
distribution-done = 已完成
distribution-cancelled = 已取消
distribution-failed = 失败
distribution-recalled = 已作废

field-template = 优惠券
field-file = 名单
field-file-hint = 支持 Excel、ODS、CSV 或制表符分隔的文本，最大 200 MB、500 万行。
upload-lead = 直接上传现有名单即可，只需有一列邮箱、手机号、用户名或账号 ID。发放前可以先预览识别结果。
sample-list = 下载示例名单
upload = 上传并预览
uploading = 正在上传…
upload-lost = 上传未成功，请检查网络后重试。

count-rows = 总行数
count-people = 人数
count-problems = 问题行
count-failed = 失败
first-rows = 前几行
problem-rows = 不会发券的行
problem-rows-hint = 剩余数量和每人限领在发放时才会检查。
column-row = 行号
column-cells = 名单内容
column-understood = 发给
column-reason = 原因
column-link = 专属链接
columns-found = 用于识别顾客的列：{ $columns }。
columns-ignored = 以下列不用于识别：{ $columns }。
columns-named = { $letter }（{ $heading }）
hidden-rows-included = { $count ->
   *[other] 此工作表有 { $rows } 行被筛选或手动隐藏，这些行也会发放。
}
hidden-rows-skipped = { $count ->
   *[other] 已排除 { $rows } 个隐藏行。
}
skip-hidden = 排除隐藏行
include-hidden = 包含隐藏行
opted-out = { $count ->
   *[other] 有 { $people } 人拒收营销信息，会得到券，但不会收到通知。
}
no-message = 不通知
field-sheet = 工作表
field-column = 识别顾客的列
automatic = 自动识别
read-again = 重新读取
send-list = 发放优惠券
stock-short = 剩余的券不够：共 { $people } 人，只剩 { $left } 张。请先追加发放量，否则名单靠后的顾客收不到券。
mail-not-set-up = 本站尚未开通邮件，邮件不会送达。
field-send-at = 发放时间
field-send-at-hint = 留空则立即发放。
field-notify = 通过邮件通知每个人
notify-or-not = 不发通知时，券照常发放，但顾客不会收到任何提醒。
send = 发放
discard = 放弃
discard-warning = 名单上的人都不会收到券。之后可以重新上传。
discard-confirm = 确认放弃
stop-sending = 取消剩余发放
stop-sending-warning = 尚未发到的人不会再收到券，已发出的券仍然有效。
stop-sending-confirm = 确认停止发放
sends-at = 将于 { $time } 发放
list-too-late = 不会发放：该券已结束，或在发放时间之前就会过期。

progress-reading = 正在读取文件：已读 { $rows } 行。
progress-rows = 共 { $rows } 行，已处理 { $done } 行。
progress-seconds = 预计还需 { $count } 秒。
progress-minutes = 预计还需 { $count } 分钟。
mail-queued = 邮件会匀速发出，名单较长时需要一些时间。
download-issued = 下载券码和链接
download-failures = 下载失败行
download-hint = 券码和链接可用于你自己的短信工具；如有失败行，改好后可重新上传。名单较长时生成需要一点时间。
failures = 未发放的行

failure-invalid = 不是有效的邮箱、手机号或用户名。
failure-duplicate = 此人已在名单中出现过。
failure-unknown_account = 没有此用户名或账号 ID 对应的账号。
failure-limit_reached = 已达到每人限领数量。
failure-sold_out = 券已发完。
failure-cancelled = 处理到此行之前，发放已取消或券已结束。
fault-blank = 用于识别顾客的单元格为空。
fault-not_email = 不是有效的邮箱地址。
fault-not_phone = 不是有效的电话号码。境外号码需加“+”和国家代码。
fault-not_username = 不是有效的用户名。
fault-not_account_id = 不是有效的账号 ID。
fault-lost_digits = 表格把它存成了数字，部分位数已丢失。请将该列设为文本格式后重新输入。
fault-duplicate = 与第 { $first_row } 行是同一人。
fault-reported_duplicate = 此行在原名单中是重复行。如果是另一个人，请清空它的“原因”单元格。
fault-not_person = 这是合计行或表头，不是顾客。

unreadable-empty = 文件中没有顾客数据。
unreadable-not_a_list = 这不是表格或文本名单，请另存为 xlsx 或 CSV。
unreadable-password = 文件有密码保护，请另存一份没有密码的副本。
unreadable-broken = 文件已损坏或无法打开（{ $detail }），请重新保存后再试。
unreadable-unclosed_quote = 第 { $row } 行的引号没有闭合，其后各行无法区分。
unreadable-no_such_sheet = 文件中没有该工作表。
unreadable-no_column = 未找到邮箱、手机号、用户名或账号 ID 列。请选择一列，或给它加上“邮箱”之类的表头。
unreadable-ambiguous_columns = 有两列都可能是顾客：“{ $first }”和“{ $second }”。请选择一列。
unreadable-file_too_large = 文件超过 { $megabytes } MB，请拆分。
unreadable-inflates_too_far = 文件解压后超过 { $megabytes } MB，请拆分。
unreadable-too_many_rows = 名单超过 { $max } 行，请拆分。
unreadable-row_too_large = 第 { $row } 行超过 1000 列或 256 kB，请检查是否有未闭合的引号。
unreadable-too_heavy = 读取该文件所需的内存或时间过多，请另存为 CSV。
unreadable-ambiguous_sheets = 工作表“{ $first }”和“{ $second }”像是同一份名单的两部分。请先选择一个，之后再发放另一个。
other-lists = 以下工作表也包含名单，但不会发放：{ $sheets }。
list-kept = 上传的文件和这些表格会在发放 { $days } 天后删除，优惠券不受影响。
list-kept-members = 这些表格会在发放 { $days } 天后删除，优惠券和会员名单不受影响。
list-erased-members = 相关表格已删除（发放后最多保留 { $days } 天）。
list-erased = 上传的文件及相关表格已删除（发放后最多保留 { $days } 天）。
