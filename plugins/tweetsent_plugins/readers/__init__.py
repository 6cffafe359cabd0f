PLUGINS = [
    ("reader", "csv", "delimited:DelimitedReader"),
    ("reader", "tsv", "delimited:TabReader"),
    ("reader", "tsv-unquoted", "delimited:UnquotedTabReader"),
    ("reader", "json", "json_files:JsonReader"),
    ("reader", "jsonl", "json_files:JsonLinesReader"),
    ("reader", "text", "lines:LineReader"),
    ("reader", "whatsapp", "chats:WhatsAppReader"),
    ("reader", "xlsx", "workbook:WorkbookReader"),
    ("reader", "parquet", "parquet:ParquetReader"),
]
