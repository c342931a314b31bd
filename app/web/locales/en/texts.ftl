# The texts themselves keep to plain quotation marks, since any other costs a second text.
sms-coupon = { $shop } sent you a coupon: { $offer }. { $link }
    Unsubscribe: { $unsubscribe }
sms-reminder = { $shop }: { $name } opens { $time }. { $link }
sms-draw-reminder = { $shop }: entries for { $name } open { $time }. { $link }
sms-draw = { $shop }, draw for { $name }: { $result }. { $link }
sms-won = you won
sms-won-order = you won, pay by { $time }
sms-in-line = you didn't win (no. { $place } in line)
sms-not-won = you didn't win this time
sms-lapsed = your win has lapsed
sms-called-off = it was called off

reason-not_mobile = Enter a mobile number. This one can’t get texts.
reason-no_texts = This site can’t send these texts.
reason-country_not_texted = This site doesn’t send texts to that country.
reason-texts_used_up = No more texts can be sent today. Try again later, or use email if you can.

field-text = { $count ->
    [one] Text the coupon to the mobile number (1 text)
   *[other] Text the coupon to each mobile number (up to { $texts } texts)
}
texts-consent = Text only people who agreed to it. Anyone who has unsubscribed or replied STOP is left out.
texts-take-days = Your shop can text up to { $texts } coupons a day, so the rest go on the following days.
texts-elsewhere = { $count ->
    [one] 1 number is in a country that this site doesn’t text.
   *[other] { $texts } numbers are in countries that this site doesn’t text.
}
texts-queued = Texts go out at a steady rate and up to a daily limit, so a long list takes a while.
texts-paused = This site can’t send texts just now. Those that are waiting are kept, and go out when it can.
unsent-not_mobile = It isn’t a mobile number.
unsent-other_country = This site doesn’t send texts to that country.
unsent-no_texts = Texts weren’t set up on this site.
unsent-over_cap = The day’s limit on texts was reached.
unsent-unconfirmed = The provider never confirmed the text, so it may not have arrived.
