reason-too_many_api_keys = 每家店铺最多 { $max } 个 API 密钥，请先作废不再使用的密钥。
reason-too_many_invitations = 每家店铺最多 { $max } 个待接受的邀请。请先撤回一个，或等邀请被接受或过期。
reason-too_many_shops = 每个账号最多拥有 { $max } 家店铺。请先把一家转交给其他店主，或请站点管理员代为开店。
reason-too_many_products = 每家店铺最多 { $max } 个商品（每个尺码算一个）。可以把不再出售的商品改名、补货后继续使用。
reason-too_many_coupon_drafts = 每家店铺最多 { $max } 个优惠券草稿。请先发布一个，或打开不需要的草稿，在“更多操作”中删除。
reason-too_many_sale_drafts = 每家店铺最多 { $max } 个秒杀草稿，请先发布或取消一个。
reason-too_many_lists = 每家店铺最多保留 { $max } 份名单。请放弃不打算发放的名单，或打开已发放的名单并选择“删除文件”。
reason-too_many_shop_members = 每家店铺的会员名单合计最多 { $max } 人。请先移除部分会员，或删除一份名单。
reason-too_many_guests = 此账号已合并 { $max } 个游客，无法再合并。你在这里抢到的仍保留在当前浏览器中。如需登录，请换一个浏览器或使用无痕窗口。
reason-too_many_mailbox_accounts = 此邮箱或手机号已用于 { $max } 个账号，不能再用于其他账号。请登录已有账号，或换一个邮箱或手机号。
reason-uploads_full = 每家店铺上传的文件合计最多 { $gigabytes } GB，已放不下此文件。请放弃尚未确认的上传，或打开已发放的名单并选择“删除文件”。
reason-pictures_full = 每家店铺的图片合计最多 { $gigabytes } GB，已放不下这张图片。请先删除不再使用的商品或优惠券的图片。
reason-not_draft = 只有草稿可以删除。已发布的活动请直接结束。
reason-draft_in_use = 已有名单、定期抢券或自有券码用到这个草稿，无法删除。
reason-list_not_finished = 发放结束或取消后才能删除文件。
reason-entries_deleted = 本次抽签的报名记录已在 { $days } 天后删除，无法再验证。

unreadable-too_many_shop_members = 加上此文件后，店铺的会员名单合计可能超过 { $max } 人。请先删除一份名单，再重新上传。
unreadable-too_many_list_rows = 加上这份名单后，店铺的名单合计将超过 { $max } 行。请放弃不打算发放的名单，或打开已发放的名单并选择“删除文件”，然后重试。
unreadable-too_many_own_codes = 每家店铺累计最多上传 { $max } 个自有券码，此文件的其余部分未添加。为避免重复发放，已上传的券码不能删除。使用本站券码的活动不受影响。

delete-draft = 删除草稿
delete-draft-warning = 删除后无法恢复。
delete-draft-confirm = 确认删除
done-draft-deleted = 草稿已删除。
event-draft_deleted = 删除了草稿“{ $name }”
erase-list = 删除文件
erase-list-warning = 这会删除上传的文件、其中各行内容和相关表格，请先下载需要的表格。已发出的券仍然有效。
erase-list-confirm = 确认删除文件
event-list_erased = 删除了名单文件

activity-kept = 操作记录保留两年。
dead-jobs-kept = 失败满 { $days } 天仍未重试的任务会被自动丢弃。
draw-entries-kept = 最后一个名额发出后的 { $days } 天内可以验证，之后报名记录会被删除。
draw-entries-deleted = 本次抽签的报名记录已保留满 { $days } 天并删除，无法再在此验证。已发出的奖品不受影响。
entrants-deleted = 本次抽签早已结束，报名记录已删除。
