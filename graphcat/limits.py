"""The most that graphcat accepts. Input past a limit is refused, never cut short."""

DOCUMENT_CHARACTERS = 20_000_000
FILE_BYTES = 2_000_000_000  # a table or mailbox, which is streamed; counted unpacked
WHOLE_FILE_BYTES = 300_000_000  # a PDF, Word, Excel or mail file; counted unpacked
TEXT_BYTES = 100_000_000  # text that is decoded at once: a whole file, or one line of a table
REQUEST_BYTES = 25_000_000  # the body of a request to the service, unless it uploads a file
UPLOADED_BYTES = 5_000_000_000  # of all the uploads that wait in the service
UPLOADED_FILES = 200_000
REQUEST_TEXTS = 1_000  # that one request may ask about
SHEET_CELLS = 50_000_000  # rows that hold something, times columns
SPARSE_CELLS = 2_000_000  # an .xlsb sheet may span this many cells, however few are filled
SPARSE_RATIO = 20  # beyond that, it may span this many for each filled one
COLUMNS = 2_000
PICTURE_PIXELS = 150_000_000  # of one page
ARCHIVE_DEPTH = 3  # zip archives, one inside another
ID_BYTES = 2_000  # Neo4j's index keys end at about 8 kB
NESTING = 50
CATEGORIES = 100_000
NAME_CHARACTERS = 500
ALIAS_CHARACTERS = 10_000_000  # what the aliases of a YAML file repeat

# What one sheet of a workbook can hold.
EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CHARACTERS = 32_767  # in a cell
