field-delivery = How do buyers get it?
delivery-pickup = They pick it up
delivery-shipping = You ship it
field-shipping_fee = Shipping fee
field-shipping_fee-hint = Added once to each order. Leave it empty for free shipping.
field-ships_to = Countries you ship to
field-ships_to-hint = With commas between them, such as “United States, Canada, EU”, or “Worldwide”. Leave it empty for your shop’s country.

shipping-title = Shipping
shipping-address = Delivery address
shipping-worldwide = any country
shipping-terms = Ships to { $places } for { $fee } an order
shipping-terms-free = Ships free to { $places }
shipping-included = Includes { $fee } shipping
shipping-next-step = The delivery address, the payment and the tracking are on your order’s page.
shipping-awaits-address = Waiting for an address
shipping-not-yet = Not shipped yet
shipping-shipped = Shipped
shipping-shipped-at = Shipped { $time }
shipping-track = Track the parcel

address-ask = Where should it go?
address-then-pay-by = Give your address, then pay by { $time }, or you lose the order.
address-to-ship = The shop needs your address to ship this order.
address-country = Country or region
address-only-country = Ships only to { $country }.
address-change-country = Show this country’s fields
address-name = Full name
address-street = Street address
address-unit = Apartment, suite or floor (optional)
address-district-street = District, street and number
address-building = Building and room (optional)
address-city = City
address-town = Town or city
address-suburb = Suburb
address-district = District
address-state = State
address-province = Province
address-prefecture = Prefecture
address-emirate = Emirate
address-county = County (optional)
address-region = State or province (optional)
address-zip = ZIP code
address-postcode = Postcode
address-pin = PIN code
address-eircode = Eircode (optional)
address-postal = Postal code
address-postal-optional = Postal code (optional)
address-phone = Phone, for the courier
address-phone-optional = Phone, for the courier (optional)
address-save = Save address
address-change = Change address
address-kept = You can change it until the order ships. It is deleted from this site { $days } days after that.
done-address = Your address is saved.

packing = To pack
packing-empty = Nothing to pack. Orders that you must ship appear here once they are paid.
packing-page-done = Everything on this page has shipped.
packing-first = See what is left
packing-count = { $count ->
    [one] 1 parcel to pack
   *[other] { $parcels } parcels to pack
}
packing-picks = Totals by product
packing-changed = Address updated after payment, { $time }
packing-print = Print
packing-list = Packing list
packing-print-hint = Print this page from your browser’s menu.
packing-print-more = Print this page from your browser’s menu, then go on to the next. It has the oldest 1,000 parcels that are left.
packing-upload = Upload tracking numbers
packing-upload-lead = Each order with a tracking number is marked as shipped, and its buyer is told. Uploading a sheet again does no harm.
packing-file = Sheet
packing-file-hint = The exported packing list with its last column filled in, or your carrier’s sheet with the order numbers in it. Excel or CSV, up to 5,000 rows.
packing-carrier = Carrier (optional)
packing-carrier-hint = For the rows that name none.
packing-upload-submit = Upload and mark as shipped
packing-shipped = Marked as shipped
packing-unchanged = Already done
packing-blank = No number yet
packing-failed = Failed
packing-none-failed = Every row with a tracking number is done.
packing-all-blank = No row has a tracking number, so nothing was marked as shipped.
packing-some-failed = Some rows failed, and any others are done. Correct those below, and upload the sheet again.
column-packing-size = Size
column-packing-name = Name
column-packing-line1 = Address 1
column-packing-line2 = Address 2
column-packing-city = City
column-packing-region = State or province
column-packing-postal = Postal code
column-packing-country = Country
column-packing-phone = Phone
column-packing-note = Note
column-packing-carrier = Carrier
column-packing-tracking = Tracking number
column-packing-no-address = No address
column-packing-shared = Shared address
column-packing-disputed = Payment disputed
order-ship = Mark as shipped
done-order-ship = Marked as shipped.
order-retrack-fold = Correct the tracking
order-retrack-fold-hint = The buyer is sent the new details.
order-retrack = Save tracking
done-order-retrack = The tracking is saved.

shared-addresses = Shared addresses
shared-addresses-lead = Different buyers gave the same address in this sale. It may be one person with several accounts, or a household.
shared-addresses-count = Orders that share a delivery address with another buyer: { $count }.
shared-addresses-review = Review them
shared-addresses-group = { $count } orders to { $street }
shared-addresses-empty = No two buyers share an address.
shared-refund = Refund
shared-refund-warning = The order is refunded for good. A card payment through Dibs is returned, and any other is yours to pay back. Units that weren’t shipped go back in stock.
shared-refund-confirm = Refund the order
done-shared-refund = The order is refunded. If it wasn’t paid by card through Dibs, pay the buyer back yourself.
shared-addresses-cut = Only { $count } orders are shown. Any others appear as you cancel or refund these.

till-shipping-only = This order is paid, and is for shipping. Charge nothing, and hand nothing over.
till-unpaid-to-ship = This order is for shipping. You can take the payment, but hand nothing over.
till-paid-to-ship = Paid. It will be shipped, so hand nothing over.

mail-shipped-subject = On its way: { $name }
mail-shipped-body = { $shop } has shipped your order of { $quantity } × { $name }.

    { $facts }

    { $link }
mail-shipped-action = Open your order
mail-shipped-tracked-subject = On its way: { $name }
mail-shipped-tracked-body = { $shop } has shipped your order of { $quantity } × { $name }.

    { $facts }

    { $link }
mail-shipped-tracked-action = Track the parcel
mail-shipped-order = Order number: { $value }
mail-shipped-carrier = Carrier: { $value }
mail-shipped-number = Tracking number: { $value }
sms-shipped = { $shop } has shipped { $name } ({ $tracking }). { $link }
sms-untracked = no tracking number

reason-only_for_shipping = This is only for a sale that ships.
reason-no_country_named = No country is called “{ $name }”. Check the spelling, or use its two-letter code.
reason-not_shipped_there = This sale doesn’t ship to that country.
reason-not_postal_code = That doesn’t fit this country. It should look like { $example }.
reason-unknown_region = Check the spelling, or use the abbreviation, such as { $example }.
reason-needs_delivery_address = Give a delivery address before you pay.
reason-order_needs_no_address = This order no longer stands, so it needs no address.
reason-order_is_picked_up = This order is for pickup, so it has no address or tracking.
reason-order_is_to_be_shipped = This order is for shipping, and can’t be handed over at a till.
reason-order_shipped = This order has already been shipped.
reason-order_not_shipped = This order hasn’t been shipped.
reason-nothing_to_ship = This order is unpaid, cancelled or refunded. Don’t ship it.
reason-no_such_order = Your shop has no order with this number.
reason-shipped_under_another_number = This order has already been shipped with another number. To correct that, open the order.
reason-order_on_earlier_row = Row { $row } gives this order another number. An order has only one.
reason-not_tracking_number = This looks like a note. If it is a tracking number, enter it on the order’s page.
reason-tracking_rounded = A spreadsheet has rounded this number. Format its column as text, and paste the number in again.
reason-no_tracking_columns = The sheet needs a column of whole order numbers, and one headed “Tracking number”. The exported packing list has both.
reason-too_many_tracking_rows = The sheet has more than { $max } rows. Upload it in parts.
