embed-title = Special offer
embed-details = See details
embed-new-tab = (opens in a new tab)
embed-waiting = The next one isn’t scheduled yet. It will show here.
embed-unavailable = This offer isn’t available.
embed-trouble = This offer can’t be shown just now. We’ll try again shortly.

embed-code = Show it on your website
embed-code-hint = Paste one line of HTML, and visitors see the countdown and what is left.
embed-copy = Copy the HTML
embed-look = See how it looks
embed-language = It is in English or Chinese, as each visitor’s browser prefers. To choose for everyone, add ?language=en or ?language=zh-CN to the address in the line.
embed-needs-https = Browsers won’t show it on an HTTPS website until the operator turns on HTTPS here too.
