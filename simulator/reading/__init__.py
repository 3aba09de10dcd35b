"""Users' text files and tables, as editors and spreadsheets save them, and mended copies of them."""
