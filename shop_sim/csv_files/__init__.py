"""Reading footfall, rotas and staff from CSV files, as spreadsheets save them."""
