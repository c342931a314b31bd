field-description = Description (optional)
field-pictures = Pictures (optional)
field-pictures-hint = You can choose several. Lists show the first.
field-sizes = Sizes (optional)
field-sizes-hint = With commas, as in US 8, US 9, US 10. Each gets a SKU and a stock of its own.
field-product-stock = Units in stock
field-product-stock-hint = With sizes, one number gives each that many. Or type one for each size, as in 2, 4, 3.
pictures-again = Choose the pictures again. A browser doesn’t keep them after an error.
done-product-ready = Added.
done-picture-first = That picture now comes first.
done-picture-remove = The picture is removed.
picture-first = Show first
picture-remove = Remove
picture-remove-confirm = Yes, remove it
picture-number = Picture { $number } of { $count }
pictures = Pictures
description = Description
sizes = Sizes
sizes-count = { $count ->
    [one] 1 size
   *[other] { $count } sizes
}
sizes-stock-of = Stock of { $size }
sizes-shared = The name, price, description and pictures are the same for all its sizes.
column-size = Size
field-size = Size
field-new-size = New size
field-size-sku = SKU (optional)
field-size-sku-hint = Empty for one like those of the other sizes. It can’t be changed.
size-add = Add a size
size-add-submit = Add size
done-size-add = The size is added. A sale that is already published doesn’t get it.
product-sell = Put it on sale
sale-sizes-hint = With sizes, one number offers that many of each. Or type one for each size, as in 2, 4, 0; 0 leaves it out.
sale-sizes-stock = In stock: { $sizes }.
about-size = { $size }: { $detail }

size-picker = Size
size-choose = Choose your size
size-choose-draw = Choose a size to see its draw.
size-sold-out = Sold out
sizes-sold-out = Every size has gone. Choose yours to hear if one comes back.
sizes-per-person = { $count } per person, whatever the size
price-from = From

offer-restock = Add units to this sale
offer-restock-hint = They come out of the product’s own stock.
offer-restock-submit = Add units
done-sale-restock = The units are added to the sale.
event-offer_restocked = Added { $count } of { $name } to a sale

stock-alert = Tell me if one comes back
stock-alert-cancel = Don’t tell me
stock-alert-set = We’ll email you once if one comes back. It won’t be held for you.
stock-alert-set-text = We’ll text you once if one comes back. It won’t be held for you.
stock-alert-verify = Verify your email, and we’ll tell you there if one comes back.
stock-alert-no-mail = This site can’t send email just now, so look here again later.
stock-alert-prove = Where should we tell you? We’ll send a code there first, to check that it’s you.
mail-stock-alert-subject = Available again: { $name }
mail-stock-alert-body = You asked to hear if one came back. { $name } from { $shop } is available again.

    It isn’t held for you, and others may have been told too. This is the only message about it:
    { $link }
mail-stock-alert-action = Go to the offer
sms-stock-alert = { $shop }: { $name } is available again. { $link }

reason-one_for_each_size = Type one for all the sizes, or { $count } with commas between them: one for each size.
reason-one_size_at_a_time = Add one size at a time.
reason-unknown_size = This product has no size “{ $name }”.
reason-has_no_sizes = This product has no sizes. Add a new product that has them.
reason-same_limit_for_sizes = The limit counts over all sizes of a product, so give each size the same one.
reason-unknown_picture = This product no longer has that picture.
reason-too_many_pictures = A product can have up to { $max } pictures.
reason-pictures_too_large = Together the pictures are over { $megabytes } MB. Choose fewer, and add the rest afterwards.
reason-not_in_sale = This sale doesn’t have that product.
reason-not_sold_out = It isn’t sold out, so there is nothing to wait for.
