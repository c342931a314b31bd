who-title-drop = 谁可以领
who-title-draw = 谁可以报名
who-title-sale = 谁可以买
field-who = 参与资格
field-member_list_id = 会员名单

who-anyone = 所有人
who-anyone-brief = 有链接就能参加，容易被重复领取。
who-anyone-hint = 点一下即可，无需填写任何信息。极易被刷：换个浏览器或打开无痕窗口，就算另一个人。
who-account = 已登录的顾客
who-account-brief = 登录后参加，账号可以随意注册。
who-account-hint = 顾客需先登录。容易被刷：一个人想注册多少账号都可以。
who-email = 验证邮箱的顾客
who-email-brief = 验证邮箱后参加，一个邮箱算一人。
who-email-hint = 顾客填写邮箱，再输入收到的验证码。一个邮箱算一人，但有多个邮箱的人仍可重复参加。
who-phone = 验证手机号的顾客
who-phone-brief = 验证手机号后参加，一个号码算一人。
who-phone-hint = 顾客填写手机号，再输入短信验证码。较难被刷，每次都得换一个号码。每条短信都可能产生费用。
who-members = 仅限会员
who-members-brief = 仅限会员名单上的顾客。
who-members-hint = 顾客需验证名单上的邮箱或手机号，或从你自己的网站进入。最难被刷：名单以外的人无法参加，但同一位会员用名单上的邮箱、手机号或会员编号分别登录，会各算一人。

who-mail-capacity = 本站 { $lifetime }内约可发出 { $count } 个验证码。
who-also-email = 同时要求验证邮箱
who-draw-needs-email = 抽签需要通知中签者，因此仍须验证邮箱。
who-checked-again = 抽签发放每个名额时会再次核对资格，已不符合的顾客将被跳过，名额顺延。
who-list-choice = { $name }（{ $count } 人）
who-list-deleted = 已删除的名单
who-make-list = 想做会员专享？先创建会员名单
who-members-of = “{ $name }”的会员
who-with-email = { $who }，且须验证邮箱

who-no-mail = 本站无法发送邮件，顾客收不到验证码，只有已验证过邮箱的顾客能参加。
who-no-texts = 本站无法发送短信，顾客收不到验证码，只有已验证过手机号的顾客能参加。
who-no-codes = 本站无法发送邮件和短信，会员收不到验证码，只有已验证过的会员或从你自己的网站进入的会员能参加。请联系管理员开通邮件。
who-codes-expire = 如果 { $people } 人同时获取验证码，全部发完约需 { $wait }，而验证码只在 { $lifetime }内有效。请尽早分享链接，让顾客提前登录，或请本站管理员提高发送速度。
who-codes-late = 如果 { $people } 人现在获取验证码，全部发完约需 { $wait }，赶不上开始时间。建议推迟开始，免得有人还在等验证码。

guard-who-anyone = 无需账号即可参加
guard-who-account = 仅限已有账号的顾客
guard-who-email = 仅限已验证邮箱的顾客
guard-who-phone = 仅限已验证手机号的顾客
guard-who-members = 本店会员专享

reason-account_only = 仅限已有账号的顾客参加，请先登录。
reason-phone_only = 仅限已验证手机号的顾客参加。
reason-members_only = 本店会员专享。请用你在店铺登记的邮箱或手机号登录。
reason-not_member = 本店会员专享，你不在会员名单上。你在店铺登记的可能是另一个邮箱或手机号。
reason-needs_member_list = 请选择会员名单。
reason-only_for_members = 只有会员专享的活动才能指定会员名单。
reason-guests_have_no_name = 不登录就领券的顾客，收银时无法核对是不是本人。请改为需要登录，或取消“仅限领券本人使用”。
reason-phone_needs_texts = 本站无法发送短信，因此不能验证手机号。

standing-ineligible = 已轮到你，但你已不在会员名单上，或已没有本次抽签要求的已验证邮箱或手机号，名额已顺延。
draw-passing = 什么情况下会顺延
draw-passing-text = 轮到某位顾客时，网站会再次核对参与资格。已不在会员名单上、已没有抽签要求的邮箱或手机号、已达上限或已注销账号的顾客会被跳过，名额顺延给下一位。名单会标出被顺延的报名，名次不变。顺延的原因无法用公开数据验证。
