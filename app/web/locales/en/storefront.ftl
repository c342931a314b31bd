look = Shop page
share-shop = Share your shop’s page
field-colour = Colour
field-colour-hint = For your pages, coupons and emails. Links and buttons take a shade of it that stays readable.
field-logo = Logo
field-logo-hint = A square picture works best. It also shows when someone shares a link.
remove-logo = Remove the logo
event-shop_edited = Changed the shop’s page
storefront-lead = Coupons and flash sales from { $shop }
storefront-empty = Nothing is on right now. Come back soon.
storefront-link = More from { $shop }

print-poster = Print a poster
poster = Poster
poster-hint = Print this page from your browser’s menu. Only the poster is printed, and it fills the sheet.
poster-scan = Scan with your phone’s camera
poster-shop = Our coupons and flash sales

first-steps = Get started
first-look = Add your logo and colour
first-publish = Make your first coupon
first-grab = Open your shop’s page, and grab one as a shopper would
first-redeem = Spend it at the till
first-done = Done
