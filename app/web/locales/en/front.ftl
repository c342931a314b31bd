front-title = Offers
front-draw-closes = Enter by { $time }
poster-scan-draw = Scan to enter the draw
reason-no_public_page = Only a published drop or sale has a link.
