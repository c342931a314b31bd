front-title = Offers
front-opens = Opens { $time }, { $zone }
front-closes = Until { $time }, { $zone }
front-draw-closes = Enter by { $time }, { $zone }
poster-scan-draw = Scan to enter the draw
reason-no_public_page = Only a published drop or sale has a link.
