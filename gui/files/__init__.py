"""Opening, saving, importing, exporting and recovering, as the window does them."""
